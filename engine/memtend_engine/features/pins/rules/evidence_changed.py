from collections.abc import Iterator

from memtend_engine.features.pins.evidence import Break, BrokenPins
from memtend_engine.features.pins.standing import holder_of, statements, wording
from memtend_engine.findings import Finding, Need, Rule, Severity, Tag
from memtend_engine.model import Snapshot
from memtend_engine.plans import Intent
from memtend_engine.plans.edits import dismiss
from memtend_engine.text.words import digest, shorten

_LONGEST_QUOTE = 160


def check(snapshot: Snapshot) -> Iterator[Finding]:
    broken = snapshot.evidence(BrokenPins)
    for each in broken.breaks if broken else ():
        if not (document := holder_of(snapshot, each.pin)):
            continue
        words, evidence = wording(each.pin.sentence), each.pin.evidence
        sentence, subject = statements(document)[words], evidence.get("quote") or next(iter(evidence.values()))
        about = "\0".join([RULE.name, words, *evidence.values()])
        what = f"{each.file} {'changed' if each.is_there else 'was deleted'}"
        what = f"Commit {each.commit} changed code" if each.commit else what
        yield Finding(
            document.path,
            sentence.line,
            subject,
            _message(each, f"“{shorten(subject, _LONGEST_QUOTE)}”"),
            (_settling(about),),
            severity=Severity.WARNING if each.is_there else Severity.NOTE,
            about=about,
            cause=f"{what} that the memory was checked against" if each.commit else f"{what} since it was checked",
            quote=sentence.text,
        )


def _message(broken: Break, quote: str) -> str:
    if "missing" in broken.pin.evidence:
        return f"{broken.file} now exists, and did not when this was checked"
    if "absent" in broken.pin.evidence:
        return f"{broken.file} now has {quote}, which no code had when this was checked"
    since = f" since {broken.commit}" if broken.commit else ""
    if broken.is_there:
        return f"{broken.file} no longer has {quote}{since}; this was checked against it"
    return f"{broken.file} is gone{since}, and with it {quote}; this was checked against it"


def _settling(about: str) -> Intent:
    """A dismissal that is known by its text, so that it follows the sentence and can be undone."""
    settled = {digest("settled", about): digest(about)}
    return Intent("Mark it as still true", lambda edits: dismiss(edits, settled), kind="verify")


RULE = Rule(
    "evidence-changed",
    Severity.WARNING,
    harm=58,
    summary="The code that a sentence was checked against has changed",
    why="An agent found the sentence true by that code, so it may be false now. If the whole file is gone this is "
    "only a note, since the code may have moved.",
    check=check,
    known_by_text=True,
    needs=(Need.BROKEN_PINS,),
    tags=Tag.STALE | Tag.AGE,
)
