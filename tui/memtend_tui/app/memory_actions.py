"""Actions on the selected memory and on findings, which work from any view."""

from memtend_engine import Refusal
from memtend_engine.audit import archiving_selected, bringing_back, rule_named, safe_fix, stale_at, still_true
from memtend_engine.features.lifecycle import confirming_entry, holding_at
from memtend_engine.features.links import LinkSuggestion, linking, related_to, renaming, require_renameable
from memtend_engine.findings import Finding, accepted_habit
from memtend_engine.model import Document, Role
from memtend_engine.plans import Intent
from memtend_engine.store import superseding
from memtend_tui.jobs import in_thread
from memtend_tui.session.session import Session


async def do_link(shell: Session) -> None:
    """Add a link from the selected memory, choosing among related ones."""
    source = shell.document
    if target := await choose_related(shell, f"Link {source.stem} to", source, unlinked=True):
        await shell.review(linking(source.path, target))


async def do_rename(shell: Session) -> None:
    """Rename the selected memory, with every link to it."""
    document = shell.document
    require_renameable(shell.snapshot, document)

    def possible(name: str) -> Intent:
        intent = renaming(document.path, name)
        intent.plan(shell.snapshot)
        return intent

    if intent := await shell.ask_until(possible, f"Rename {document.file_name}", document.stem):
        await shell.review(intent)


async def do_supersede(shell: Session) -> None:
    """Mark the selected memory as replaced by another."""
    old = shell.document
    if new := await choose_related(shell, f"{old.stem} is superseded by", old):
        await shell.review(superseding(old.path, new))


async def choose_related(shell: Session, title: str, source: Document, *, unlinked: bool = False) -> str | None:
    if source.role is Role.INDEX:
        raise Refusal("That is the index itself. Select a memory first.")
    suggestions = await in_thread(related_to, shell.snapshot, source, unlinked=unlinked)
    if not suggestions:
        raise Refusal("There is no other memory to choose")
    return await shell.choose(title, [(_label(source, item), item.document.path) for item in suggestions])


def _label(source: Document, item: LinkSuggestion) -> str:
    document = item.document
    where = "" if document.store == source.store else f"in {document.store.label}"
    return f"{document.stem}\t{' · '.join(filter(None, (item.reason, where, document.description)))}"


async def do_apply_safe(shell: Session) -> None:
    """Every safe fix, as one reviewed operation."""
    chosen = [(finding, fix) for finding in shell.report.findings if (fix := safe_fix(finding))]
    if not chosen:
        raise Refusal("No fix here is safe without a look. Tick several with space to review them together.")
    await shell.review(shell.workspace.bulk(chosen), [finding.id for finding, _ in chosen])


async def do_archive(shell: Session) -> None:
    """Archive the ticked memories, or else the selected one."""
    selected = [document for path in shell.pane.chosen_paths() if (document := shell.snapshot.find(path))]
    await shell.review(archiving_selected(selected or [shell.document]))


async def do_dismissed(shell: Session) -> None:
    """List what was dismissed or snoozed, and bring one back."""
    hidden = shell.report.dismissed
    if not hidden:
        raise Refusal("Nothing is dismissed or snoozed")
    snapshot = shell.report.snapshot
    rows: dict[str, list[Finding]] = {}
    for finding in hidden:
        rows.setdefault(accepted_habit(snapshot, finding) or finding.id, []).append(finding)
    choices = [
        (f"{group[0].path.rpartition('/')[2]}\t{group[0].message}", group)
        if key == group[0].id
        else (f"The habit of {snapshot.require(group[0].path).store.label}\t{rule_named(group[0].rule).summary}", group)
        for key, group in rows.items()
    ]
    if findings := await shell.choose("Bring back", [*choices, ("All of them", list(hidden))]):
        await shell.apply(bringing_back(snapshot, findings))


async def do_conventions(shell: Session) -> None:
    """Turn the convention rules on or off."""
    scanner = shell.scanner
    showing = any(rule_named(finding.rule).convention for finding in shell.report.findings)
    scanner.strict = not (showing if scanner.strict is None else scanner.strict)
    scanner.request()
    shell.say(f"Notes on conventions are {'shown' if scanner.strict else 'hidden'}.")


async def do_verify(shell: Session) -> None:
    """On a stale warning in Triage, the user's word also overrules that warning until its line changes."""
    document, number = shell.document, shell.selected_line
    overruled = stale_at(shell.report, document, number) if shell.view == "triage" else []
    if not overruled and document.role is Role.AGENT:
        await shell.review(confirming_entry(holding_at(shell.snapshot, document, number)))
        return
    intent, settled = still_true(shell.report, document, overruled)
    if intent.plan(shell.snapshot).changes:
        await shell.apply(intent, settled)
    else:
        shell.say(f"{document.file_name} was already verified today.")
