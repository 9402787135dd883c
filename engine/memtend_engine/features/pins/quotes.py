"""Whether code still has a quote. Spacing and the kind of quote mark do not count, and comment lines are skipped."""

from dataclasses import dataclass

from memtend_engine.memo import lazy, lazy_pattern
from memtend_engine.text.secrets import mask_secrets

_COMMENT_LINE = lazy_pattern(r"(?m)^[ \t]*+(?:#(?!\[|define|include)|//|/\*|\*[ /]|-- |<!--).*")
_TOKEN = lazy_pattern(r"\w+|\S")


def _tokens(text: str) -> list[str]:
    return _TOKEN.findall(text.replace("'", '"').replace("`", '"'))


@dataclass(frozen=True)
class Code:
    text: str

    @lazy
    def _masked(self) -> str:
        """Or a pin could test a guess at a secret."""
        return mask_secrets(self.text)

    @lazy
    def _live(self) -> str:
        return f" {' '.join(_tokens(_COMMENT_LINE.sub('', self._masked)))} "

    @lazy
    def _whole(self) -> str:
        return "".join(_tokens(self._masked))

    def has(self, quote: str, *, loosely: bool = False) -> bool:
        """Unless `loosely`, words count whole: `LIMIT = 50` does not have `LIMIT = 5`."""
        tokens = _tokens(quote)
        return "".join(tokens) in self._whole if loosely else f" {' '.join(tokens)} " in self._live
