"""One hook event, from the harness's message to its answer. No memory is ever changed here."""

from collections.abc import Iterable, Mapping

from memtend_engine.agents.gate import working_folder
from memtend_engine.agents.remarks import (
    Remark,
    dead_entries,
    distrusted_rows,
    has_ledger,
    of_finding,
    opening_remarks,
    retirements,
    stale_claims,
    write_findings,
)
from memtend_engine.disk.state.hook_sessions import (
    HookSession,
    changed_since,
    now,
    read_session,
    session_file,
    updating_session,
)
from memtend_engine.disk.state.memory_places import resolved, save_places
from memtend_engine.errors import Refusal
from memtend_engine.harnesses.hooks import Event, Moment, read_event
from memtend_engine.harnesses.names import AGENTS_MD, CLAUDE_MD, GEMINI_MD
from memtend_engine.model import INDEX_NAME, Document, Role, Snapshot, StoreKind, is_within
from memtend_engine.model.document import TIDIED
from memtend_engine.text.secrets import shown
from memtend_engine.text.words import shorten
from memtend_engine.workspace import Workspace

MOST_CHARACTERS = 1_900
_LONGEST_REMARK = 900
_LEAST_ROOM = 100
# A checkout can change a whole store in one turn.
_MOST_SWEPT = 40
_LEADS = {
    Moment.START: "memtend, on this project's memory:",
    Moment.READ: "memtend checked the memory that was just opened:",
    Moment.WRITE: "memtend checked the memory that was just written:",
    Moment.END: "memtend checked the memory that changed during the turn:",
}


def answer(message: dict[str, object], harness: str | None = None) -> dict[str, object] | None:
    """What to print for the harness, or None if there is nothing to say."""
    event, began = read_event(message, harness), now()
    if event is None or (cwd := working_folder(message)) is None:
        return None
    workspace = Workspace.open(cwd=cwd)
    file = session_file(workspace.project, event.session)
    look = _Look(workspace, event, read_session(file))
    remarks = [] if event.moment is Moment.PROMPT else look.remarks()
    with updating_session(file) as session:
        if event.forgets:
            session.told = []
        if not session.turn_began or (event.moment is Moment.END and not event.is_prolonged):
            session.turn_began = began
        session.unproven = look.unproven
        text, session.held = session.held, ""
        if remarks and (room := MOST_CHARACTERS - len(text)) >= _LEAST_ROOM:
            text = f"{text}\n{_worded(_LEADS[event.moment], remarks, session.told, room)}".strip()
        if not event.reaches_model:
            session.held = text
    return event.answer(text) if text and not event.is_stopped else None


def _worded(lead: str, remarks: Iterable[Remark], told: list[str], room: int) -> str:
    """As many new remarks as fit, which are added to `told`."""
    news = {remark.key: remark.text for remark in remarks if remark.key not in told}
    lines = [lead]
    for key, text in news.items():
        line = f"- {shorten(' '.join(shown(text).split()), _LONGEST_REMARK)}"
        if len("\n".join([*lines, line])) > room:
            lines.append(f"- And {len(news) - len(lines) + 1:,} more, which `memtend audit` lists.")
            break
        lines.append(line)
        told.append(key)
    return "\n".join(lines) if news else ""


class _Look:
    """One look at the files, for one event."""

    def __init__(self, workspace: Workspace, event: Event, session: HookSession) -> None:
        self._workspace, self._event, self._session = workspace, event, session
        self.unproven = session.unproven

    def remarks(self) -> list[Remark]:
        event, workspace = self._event, self._workspace
        snapshot = workspace.scan(evidence=False)
        _remember_places(snapshot)
        paths = [resolved(name, workspace.project.cwd) for name in event.files]
        if paths and not any(map(snapshot.find, paths)) and (elsewhere := _users_store(workspace, paths[0])):
            workspace, snapshot = elsewhere
        paths = [document.path if (document := snapshot.find(path)) else path for path in paths]
        is_about_files, began = event.moment in (Moment.READ, Moment.WRITE), self._session.turn_began
        earlier = workspace.review.keep_copies(snapshot, paths if is_about_files or event.is_prolonged else None)
        if event.moment is Moment.START:
            return self._at_start(snapshot)
        if event.moment is Moment.WRITE:
            return _after_writing(snapshot, paths, earlier)
        if event.moment is Moment.READ:
            # A shell command that names a file may as well have written it.
            written = _changed(snapshot, paths, earlier, began) if began and earlier else []
            return [*_after_writing(snapshot, written, earlier), *self._after_reading(snapshot, paths)]
        if event.is_prolonged or not began:
            return []
        changed = _changed(snapshot, dict.fromkeys([*snapshot.documents, *earlier]), earlier, began)
        return _after_writing(snapshot, changed[:_MOST_SWEPT], earlier)

    def _at_start(self, snapshot: Snapshot) -> list[Remark]:
        from memtend_engine.agents.evidence import prepare_history, with_ready_history, with_working_tree

        remarks = list(opening_remarks(snapshot, self._event.harness))
        if has_ledger(snapshot):
            remarks += distrusted_rows(with_working_tree(with_ready_history(snapshot)))
        elif snapshot.with_role(*TIDIED):
            prepare_history(snapshot.project)
        return remarks

    def _after_reading(self, snapshot: Snapshot, paths: list[str]) -> list[Remark]:
        if not (read := _watched(snapshot, paths)):
            return []
        from memtend_engine.agents.evidence import with_ready_history

        remarks = list(retirements(snapshot, read))
        waiting = _watched(snapshot, [*paths, *self.unproven])
        proven = with_ready_history(snapshot)
        self.unproven = [] if proven.complete else [document.path for document in waiting]
        return remarks + [of_finding(proven, finding) for finding in stale_claims(proven, waiting)]


def _changed(snapshot: Snapshot, paths: Iterable[str], earlier: Mapping[str, bytes], began: float) -> list[str]:
    differing = [path for path in paths if not (d := snapshot.find(path)) or d.raw != earlier.get(path)]
    return changed_since(differing, began)


def _after_writing(snapshot: Snapshot, paths: list[str], earlier: Mapping[str, bytes]) -> list[Remark]:
    written = _watched(snapshot, paths)
    findings = write_findings(snapshot, written, earlier) if written else []
    findings += dead_entries(snapshot, [path for path in paths if path in earlier and not snapshot.find(path)])
    return [of_finding(snapshot, finding) for finding in findings]


def _watched(snapshot: Snapshot, paths: Iterable[str]) -> list[Document]:
    found = dict.fromkeys(filter(None, map(snapshot.find, paths)))
    return [document for document in found if document.role in TIDIED and not document.store.is_inherited]


def _users_store(workspace: Workspace, path: str) -> tuple[Workspace, Snapshot] | None:
    """The store around a file, if a harness keeps it outside the project, as Gemini CLI does."""
    project = workspace.project
    if is_within(path, project.root) or "memor" not in path.lower():
        return None
    try:
        other = Workspace.open(path.rpartition("/")[0], cwd=project.cwd)
    except Refusal:
        return None
    if other.project.focus is None:
        return None
    snapshot = other.scan(evidence=False)
    document = snapshot.find(path)
    return (other, snapshot) if document and document.store.harness else None


def _remember_places(snapshot: Snapshot) -> None:
    root = snapshot.project.root
    own = [d for d in snapshot.documents.values() if d.role in TIDIED]
    # A store at the project's root holds the code's own Markdown too, unless it is one of memories alone.
    stores = [s.path for s in snapshot.stores if s.path != root or s.kind in (StoreKind.FACTS, StoreKind.WIKI)]
    rules = {d.folder for d in own if d.role is Role.INSTRUCTIONS and d.folder.endswith("/rules")}
    expected = [f"{root}/{name}" for name in (INDEX_NAME, CLAUDE_MD, AGENTS_MD, GEMINI_MD)]
    save_places(snapshot.project.cwd, [*stores, *snapshot.searched, *rules], [*(d.real for d in own), *expected])
