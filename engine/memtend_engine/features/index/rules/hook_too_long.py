from collections.abc import Iterator
from functools import partial

from memtend_engine.features.index.trim import is_cuttable, shorten_hooks
from memtend_engine.model import Document, Finding, Intent, Role, Rule, Severity, each_document
from memtend_engine.text.index import HOOK_LIMIT, LineKind


def check(index: Document) -> Iterator[Finding]:
    for number, line in enumerate(index.index_lines, 1):
        if line.kind is LineKind.ENTRY and len(line.hook) > HOOK_LIMIT:
            fix = Intent("Shorten the hook", partial(shorten_hooks, index_path=index.path, only=line.hook))
            yield Finding(
                index.path,
                number,
                line.links[0].target,
                f"the hook for {line.links[0].target} is {len(line.hook)} characters",
                (fix,) if is_cuttable(line.text, line.hook) else (),
                cause=f"hooks are over {HOOK_LIMIT} characters",
            )


RULE = Rule(
    "hook-too-long",
    Severity.NOTE,
    harm=18,
    summary=f"An index hook is over {HOOK_LIMIT} characters",
    why="Every hook loads in every session. It should give the verdict and leave the rest to the file.",
    check=each_document([Role.INDEX], check),
    convention=True,
)
