"""The package scripts, make targets and other tasks that a text tells its reader to run."""

from collections.abc import Iterator
from typing import NamedTuple

from memtend_engine.memo import kept, lazy_pattern
from memtend_engine.model import Document
from memtend_engine.text.mentions import Mention, MentionKind

_OPTIONS = r"(?: (?:(?:--filter|--prefix|--workspace|--cwd|--dir|-[CFw])[ =]\S+|--silent|-s|-r|-j\d*|[A-Z_]+=\S*))*"
_RUNNER = (
    rf"(?P<npm>(?:npm|pnpm|yarn|bun){_OPTIONS} run(?:-script)?|npm(?= (?:test|start)\b))|(?P<loose>pnpm|yarn)"
    r"|(?P<make>make)|(?P<just>just)|(?P<task>task)|(?P<deno>deno task)|(?P<composer>composer run(?:-script)?)"
)
_COMMAND = lazy_pattern(
    rf"(?m)(?:^|[`;&|(]|\$ )[ \t]*(?:[A-Z_]++=\S{{0,200}}+ ){{0,9}}(?:{_RUNNER}){_OPTIONS} "
    r"(?P<name>[A-Za-z]\w*(?:[:-]\w+)*)(?=[\s`;&|)]|$)"
)
_HINT = lazy_pattern(r"npm |yarn |bun |make |just |task |composer ")
_BUILT_IN = """add audit bin cache config create dedupe deploy dlx env exec fetch import info init install link list ls
    outdated pack patch prune publish rebuild remove run setup store unlink up update upgrade version why""".split()


class Command(NamedTuple):
    """`family` names the runner. `may_be_program` is for `yarn jest`, which needs no script of that name."""

    mention: Mention
    family: str
    written: str
    may_be_program: bool


@kept
def commands(document: Document) -> list[Command]:
    """In code spans and fences only: in prose, "make" and "just" are ordinary words."""
    return list(_found(document))


def _found(document: Document) -> Iterator[Command]:
    for start, end, kind in document.code:
        code = document.text[start:end]
        for match in _COMMAND.finditer(code) if kind != "comment" and _HINT.search(code) else ():
            runner = next(group for group, text in match.groupdict().items() if text)
            is_loose = runner == "loose"
            if not (is_loose and match["name"] in _BUILT_IN):
                mention = Mention(MentionKind.COMMAND, match["name"], start + match.start("name"), kind == "fence")
                yield Command(mention, "npm" if is_loose else runner, code[match.start(runner) : match.end()], is_loose)
