import re
from collections.abc import Iterator
from functools import partial

from memtend_engine.findings import Finding, Rule, Severity, each_document
from memtend_engine.model import Document, Role, Snapshot
from memtend_engine.plans import Edits, Intent
from memtend_engine.reading.status import is_live
from memtend_engine.store.memory_edits import NEEDS_WHY
from memtend_engine.text.lines import append_block


def _label(words: str) -> tuple[str, str]:
    """In bold, or opening a line. Two patterns that each start with fixed text are far quicker than one."""
    return rf"(?i)\*\*(?:{words})", rf"(?i)\n(?:[ >*_-]{{0,6}}(?:{words})[^\n:：]{{0,30}}[:：]|#+ (?:{words}))"


_LABELS = {
    "Why": _label("why|reason|rationale|pourquoi|warum|por ?qu[eéê]|为什么|理由|原因"),
    "How to apply": _label("how to apply|how to use|comment appliquer|c[oó]mo aplicar|anwendung|如何应用|適用"),
}


def _missing(memory: Document) -> list[str]:
    unusual = (name for name in _LABELS if f"**{name}" not in memory.text)
    return [name for name in unusual if not any(re.search(form, f"\n{memory.body}") for form in _LABELS[name])]


def _left_empty(memory: Document) -> list[str]:
    """As a template leaves them."""
    return re.findall(r"\*\*(Why|How to apply):\*\*\s*+(?=\*\*How to apply:|\Z)", memory.text)


def check(snapshot: Snapshot) -> Iterator[Finding]:
    """A record tells of its own day, and gives no advice that would need a reason."""
    found = each_document([Role.MEMORY], _check_one)(snapshot)
    return (finding for finding in found if is_live(snapshot, snapshot.documents[finding.path]))


def _check_one(memory: Document) -> Iterator[Finding]:
    if memory.type not in NEEDS_WHY:
        return
    absent = _missing(memory)
    if missing := absent or _left_empty(memory):
        fix = Intent(f"Add {' and '.join(missing)}, to fill in", partial(_add_labels, path=memory.path), kind="stub")
        yield Finding(
            memory.path,
            min(memory.body_line, len(memory.lines)),
            memory.file_name,
            f"is a {memory.type} memory with no “{'” or “'.join(missing)}” part",
            (fix,) if absent else (),
            about=memory.body,
            cause="Memories do not say why, or how to apply them",
            quote=memory.description,
        )


def _add_labels(edits: Edits, path: str) -> None:
    for name in _missing(edits.document(path)):
        edits.write(path, append_block(edits.text(path), f"**{name}:** "), keep_age=True)


RULE = Rule(
    "why-missing",
    Severity.NOTE,
    harm=25,
    summary="A feedback or project memory lacks Why or How to apply",
    why="Without the reason, the agent cannot tell when the memory applies and when it does not.",
    check=check,
    convention=True,
)
