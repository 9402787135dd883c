from collections.abc import Iterator
from functools import partial

from memtend_engine.errors import Refusal
from memtend_engine.findings import Finding, Place, Rule, Severity
from memtend_engine.model import Document, Snapshot
from memtend_engine.plans import Edits, Intent
from memtend_engine.reading.status import is_retired
from memtend_engine.store.projections import (
    Projection,
    checksum,
    projections_by_source,
    projections_in,
    refresh,
    rule_span,
    rule_text,
)
from memtend_engine.text.lines import replace_lines
from memtend_engine.text.words import shorten


def check(snapshot: Snapshot) -> Iterator[Finding]:
    for source, copies in projections_by_source(snapshot).items():
        for copy in copies:
            if source is None:
                yield _orphaned(copy)
            elif not (page := snapshot.documents[source]).problem:
                wanted = rule_text(page, snapshot.documents[copy.path].folder)
                if wanted.split() != copy.text.split():
                    yield _drifted(copy, page, wanted, is_in_force=not is_retired(snapshot, page))


def _drifted(copy: Projection, page: Document, wanted: str, *, is_in_force: bool) -> Finding:
    page_changed = checksum(wanted) != copy.checksum
    # The checksum ignores link targets, so when it sees no change, either side may hold one.
    only_page = page_changed and checksum(copy.text) == copy.checksum
    only_copy = not page_changed and checksum(copy.text) != copy.checksum
    name = page.file_name
    # An edited copy may be an improvement or an agent's slip, so only a copy that fell behind mends itself.
    follows = only_page and bool(wanted) and is_in_force
    down = Intent(f"Refresh from {name}", partial(refresh, path=copy.path, source=page.path), follows, kind="refresh")
    back = partial(_carry_back, path=copy.path, source=page.path, text=copy.text)
    up = Intent(f"Carry this copy back to {name}", back, kind="carry-back")
    if only_page:
        message = f"the rule has changed in {name}, and this copy of it has not"
    elif only_copy:
        message = f"this copy of a rule was edited here, and its source {name} was not"
    else:
        message = f"this copy of a rule and its source {name} have both changed, and now differ"
    return Finding(
        copy.path,
        copy.line + 1,
        copy.source.target,
        message,
        (down,) if not copy.text else (up, down) if only_copy else (down, up),
        (Place(page.path, rule_span(page)[0]),),
        about=f"{copy.text}\n{wanted}",
        quote=" ".join(copy.text.split()),
        proof=(f"{name} says: “{shorten(wanted, 200)}”" if wanted else f"{name} no longer states a rule.",),
    )


def _orphaned(copy: Projection) -> Finding:
    let_go = partial(_release, path=copy.path, text=copy.text)
    fixes = (
        Intent("Keep it as an ordinary instruction", partial(let_go, keep_text=True), kind="keep"),
        Intent("Remove the generated rule", partial(let_go, keep_text=False), kind="remove"),
    )
    source = copy.source.target
    message = f"this rule was copied from {source.rpartition('/')[2]}, which is gone"
    quote, proof = " ".join(copy.text.split()), (f"There is no page at {source}.",)
    return Finding(copy.path, copy.line + 1, source, message, fixes, quote=quote, proof=proof)


def _carry_back(edits: Edits, path: str, source: str, text: str) -> None:
    from memtend_engine.features.routing.companions import carry_back

    carry_back(edits, path, source, text)


def _release(edits: Edits, path: str, text: str, *, keep_text: bool) -> None:
    """Take away the markers of the copy that reads `text`."""
    holder = edits.document(path)
    copy = next((copy for copy in projections_in(holder) if copy.text == text), None)
    if copy is None:
        raise Refusal(f"The generated rule in {edits.short(path)} has changed since it was found")
    edits.write(path, replace_lines(holder.text, copy.line, copy.last_line, text.split("\n") if keep_text else []))


RULE = Rule(
    "projection-drift",
    Severity.WARNING,
    harm=70,
    summary="A generated rule differs from its source page",
    why="The harness obeys the copy while the wiki says something else, so agents disagree on the rule.",
    check=check,
)
