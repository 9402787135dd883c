from collections.abc import Iterator
from functools import partial

from memtend_engine.features.routing.projection import carry_back, release
from memtend_engine.model import Document, Finding, Intent, Place, Rule, Severity, Snapshot
from memtend_engine.store.projections import Projection, checksum, projections_by_source, refresh, rule_span, rule_text


def check(snapshot: Snapshot) -> Iterator[Finding]:
    for source, copies in projections_by_source(snapshot).items():
        for copy in copies:
            if source is None:
                yield _orphaned(copy)
            elif not (page := snapshot.documents[source]).problem:
                wanted = rule_text(page, snapshot.documents[copy.path].folder)
                if wanted.split() != copy.text.split():
                    yield _drifted(copy, page, wanted)


def _drifted(copy: Projection, page: Document, wanted: str) -> Finding:
    page_changed = checksum(wanted) != copy.checksum
    # The checksum ignores link targets, so when it sees no change, either side may hold one.
    only_page = page_changed and checksum(copy.text) == copy.checksum
    only_copy = not page_changed and checksum(copy.text) != copy.checksum
    name = page.file_name
    down = Intent(
        f"Refresh from {name}", partial(refresh, path=copy.path, source=page.path), only_page and bool(wanted)
    )
    up = Intent(
        f"Carry this copy back to {name}", partial(carry_back, path=copy.path, source=page.path, text=copy.text)
    )
    if only_page:
        message = f"{name} has changed, and this copy of its rule has not"
    elif only_copy:
        message = f"this generated rule was edited here, not in {name}"
    else:
        message = f"this generated rule and {name} have both changed"
    return Finding(
        copy.path,
        copy.line + 1,
        copy.source.target,
        message,
        (down,) if not copy.text else (up, down) if only_copy else (down, up),
        (Place(page.path, rule_span(page)[0]),),
        about=f"{copy.text}\n{wanted}",
    )


def _orphaned(copy: Projection) -> Finding:
    let_go = partial(release, path=copy.path, text=copy.text)
    fixes = (
        Intent("Keep it as an ordinary instruction", partial(let_go, keep_text=True)),
        Intent("Remove the generated rule", partial(let_go, keep_text=False)),
    )
    return Finding(copy.path, copy.line + 1, copy.source.target, f"its source, {copy.source.target}, is gone", fixes)


RULE = Rule(
    "projection-drift",
    Severity.WARNING,
    harm=70,
    summary="A generated rule differs from its source page",
    why="The harness obeys the copy while the wiki says something else, so agents disagree on the rule.",
    check=check,
)
