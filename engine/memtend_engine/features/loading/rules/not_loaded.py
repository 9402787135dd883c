from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from memtend_engine.errors import Refusal
from memtend_engine.features.loading.connect import connecting, connection_for, is_for_another
from memtend_engine.features.loading.evidence import dead_globs, dead_skills
from memtend_engine.features.loading.repairs import rewrite_import
from memtend_engine.features.loading.unreached import unmirrored_skills, unreached_indexes
from memtend_engine.features.loading.unread_files import misnamed, misread
from memtend_engine.findings import Finding, Need, Place, Rule, Severity, Tag
from memtend_engine.harnesses import DEFAULT_HARNESS
from memtend_engine.harnesses.imports import end_of
from memtend_engine.harnesses.names import AGENTS_FOLDER, AGENTS_MD, CLAUDE_FOLDER, SUBAGENT_FOLDERS
from memtend_engine.instructions.audience import (
    Gap,
    evident_harnesses,
    gaps,
    is_stub_for,
    own_words,
    rules_in,
    shared_instructions,
    subfolder_instructions,
)
from memtend_engine.instructions.load import Load, is_ours, load_at_root, loads
from memtend_engine.model import Role, Snapshot, Store, StoreKind, is_within, joined
from memtend_engine.model.load import BrokenImport, Skip
from memtend_engine.plans import Intent
from memtend_engine.reading.origin import is_own_text
from memtend_engine.store.joining import join_stores
from memtend_engine.text.words import counted, listed

_COPY_SHARE = 0.5
_LOOK_INTO_SUBFOLDERS = (DEFAULT_HARNESS, "gemini")
_ESCAPE_SPACES = (DEFAULT_HARNESS, "copilot")


def unconnected(snapshot: Snapshot) -> Iterator[Finding]:
    for gap in gaps(snapshot):
        is_imported = any(b.target_path == gap.shared.path for b in load_at_root(snapshot, gap.harness.name).broken)
        has_copy = gap.repeated and len(gap.repeated) >= _COPY_SHARE * len(rules_in(gap.shared))
        is_same = any(own and own.body.split() == gap.shared.body.split() for own in (gap.stub, *gap.own))
        if not (is_imported or has_copy or is_same or _is_by_design(gap)):
            yield _unconnected(snapshot, gap)


def _is_by_design(gap: Gap) -> bool:
    """The harness has instructions of its own, which name the shared file or which that file leaves to it."""
    if gap.stub or not gap.own:
        return False
    is_named = any(gap.shared.file_name in line for document in gap.own for line in own_words(document))
    return is_named or is_for_another(gap.shared, gap.harness)


def _unconnected(snapshot: Snapshot, gap: Gap) -> Finding:
    short, title = snapshot.project.short, gap.harness.title
    name, place = short(gap.shared.path), gap.stub or gap.shared
    if gap.stub:
        says = "only mentions it, which loads nothing" if own_words(gap.stub) else "is empty"
        proof = [f"{title} reads {short(gap.stub.path)} instead, and that {says}."]
    elif gap.own:
        proof = [f"{title} reads {listed([short(document.path) for document in gap.own], 2)} instead."]
    else:
        proof = [f"The project has files of {title}'s, yet {title} starts with none of its instructions."]
    fixes: tuple[Intent, ...] = ()
    try:
        fixes = (connection_for(snapshot, gap),)
    except Refusal as refusal:
        proof.append(str(refusal))
    # A harness with instructions of its own may be meant to differ, and a pointer is the best that some can have.
    is_fault = bool(fixes or not own_words(gap.stub)) if gap.stub else not gap.own
    # An installer's settings or commands alone do not show that anyone wants another harness's file here.
    is_fault = is_fault and bool(gap.stub or not is_for_another(gap.shared, gap.harness))
    return Finding(
        place.path,
        1,
        f"{gap.harness.name}: {name}",
        f"{title} never gets {name}",
        fixes,
        related=(Place(gap.shared.path),) if gap.stub else (),
        severity=Severity.WARNING if is_fault else Severity.NOTE,
        about=name,
        view="load",
        quote=next(iter(own_words(place)), ""),
        proof=tuple(proof),
    )


def unconnected_subfolders(snapshot: Snapshot) -> Iterator[Finding]:
    """An import brings the root's AGENTS.md to a harness, but not those further down."""
    shared, short = shared_instructions(snapshot), snapshot.project.short
    documents = [document for document in subfolder_instructions(snapshot) if is_own_text(snapshot, document)]
    if not shared or shared.file_name != AGENTS_MD or not documents:
        return
    for load in (load_at_root(snapshot, name) for name in evident_harnesses(snapshot)):
        is_imported = any(item.depth and item.document is shared for item in load.at_start)
        # Qwen Code looks into no subfolder, whatever its file is called.
        if not is_imported or load.harness.name not in _LOOK_INTO_SUBFOLDERS:
            continue
        arriving = [item.document for item in load.files if not item.never_loads or not item.displaced_by]
        for document in (document for document in documents if document not in arriving):
            beside = [other for other in arriving if other.folder == document.folder]
            if all(is_stub_for(other, document) for other in beside):
                title = load.harness.title
                is_sure = bool(beside) and not is_for_another(document, load.harness)
                with suppress(Refusal):
                    yield Finding(
                        document.path,
                        1,
                        f"{load.harness.name}: {short(document.path)}",
                        f"{title} never gets {short(document.path)}",
                        (connecting(snapshot, load.harness, document).graded(recommended=is_sure),),
                        about=short(document.path),
                        cause=f"{title} never gets the {AGENTS_MD} of subfolders",
                        quote=own_words(document)[0],
                        proof=(f"{title} gets the root's {AGENTS_MD} by an import, and each subfolder needs its own.",),
                    )


def skipped_imports(snapshot: Snapshot) -> Iterator[Finding]:
    found: dict[tuple[str, int, Skip], list[tuple[Load, BrokenImport]]] = {}
    for load in (load for name in evident_harnesses(snapshot) for load in loads(snapshot)[name]):
        skipped = [broken for broken in load.broken if broken.why not in (Skip.MISSING, Skip.DEEP)]
        arriving = {item.path for item in load.files if not item.never_loads} if skipped else set()
        for broken in skipped:
            if is_ours(snapshot, broken.source.path) and broken.target_path not in arriving:
                found.setdefault((broken.source.path, broken.written.start, broken.why), []).append((load, broken))
    for (path, _, why), each in found.items():
        load, broken = each[0]
        readers = listed(list(dict.fromkeys(load.harness.title for load, _ in each)))
        target = broken.written.target
        yield Finding(
            path,
            broken.written.line,
            f"@{target}",
            f"The import @{target} is skipped by {readers}",
            tuple(_import_fixes(snapshot, load, broken)) if path in snapshot.documents else (),
            severity=Severity.WARNING if _is_needed(broken) else Severity.NOTE,
            cause=f"Imports are skipped by {readers}: {why}",
            proof=(f"{snapshot.project.short(broken.target_path)} exists, but {why}.",),
        )


def _is_needed(broken: BrokenImport) -> bool:
    """The agent still sees the name, and a sentence around it may tell it to open the file when that is of use."""
    return _stands_alone(broken) or broken.why not in (Skip.UNSUPPORTED, Skip.ENDING, Skip.MARKUP)


def _stands_alone(broken: BrokenImport) -> bool:
    return broken.source.line(broken.written.line).strip("-*+ ") == f"@{broken.written.target}"


def _import_fixes(snapshot: Snapshot, load: Load, broken: BrokenImport) -> Iterator[Intent]:
    source, target = broken.source, broken.written.target
    rewrite = partial(rewrite_import, path=source.path, target=target)
    mark = source.text[end_of(broken.written) : end_of(broken.written) + 1]
    # In a sentence the author may have meant only a mention, and an import costs context in every session.
    is_sure = _stands_alone(broken)
    if broken.why is Skip.PUNCTUATION and mark.strip():
        yield Intent(
            f"Put a space before the “{mark}”", partial(rewrite, new=f"@{target} ", ahead_of=mark), kind="import"
        )
    elif broken.why is Skip.SPACE and load.harness.name in _ESCAPE_SPACES and "\\" not in target:
        edit = partial(rewrite, new="@" + target.replace(" ", "\\ "))
        yield Intent("Put a backslash before each space", edit, kind="import", recommended=is_sure)
    elif broken.why is Skip.START:
        yield Intent("Start the name with ./", partial(rewrite, new=f"@./{target}"), kind="import", recommended=is_sure)
    elif broken.why is Skip.UNSUPPORTED and (document := snapshot.find(broken.target_path)):
        with suppress(Refusal):
            if (way := connecting(snapshot, load.harness, document)) and not rules_in(document) & rules_in(source):
                yield way


def split_memories(snapshot: Snapshot) -> Iterator[Finding]:
    """Claude Code keeps a subagent's memory under the folder in which the session began."""
    root, short = snapshot.project.root, snapshot.project.short
    definitions = [d for d in snapshot.with_role(Role.SKILL) if f"/{AGENTS_FOLDER}/" in d.path]
    for stray in snapshot.stores:
        folder, _, inside = stray.path.rpartition(f"/{CLAUDE_FOLDER}/")
        members = snapshot.members(stray)
        if (
            inside.partition("/")[0] not in SUBAGENT_FOLDERS
            or folder == root
            or not is_within(folder, root)
            or not members
        ):
            continue
        path = joined(root, f"{CLAUDE_FOLDER}/{inside}")
        home = next((store for store in snapshot.stores if store.path == path), None)
        holders = {d.path.partition(f"/{CLAUDE_FOLDER}/")[0] for d in definitions if stray.name in (d.name, d.stem)}
        if folder in holders or not (home or root in holders) or not is_own_text(snapshot, members[-1]):
            continue
        home = home or Store(path, StoreKind.FACTS, short(path), DEFAULT_HARNESS, is_subagent=True)
        first = snapshot.find(stray.index_path) or members[0]
        proof = (
            f"Claude Code keeps a subagent's memory under the folder where the session began. Started at the top, "
            f"{stray.name} reads {short(path)} and misses the {counted(len(members), 'file')} here."
        )
        fix = Intent(f"Move them into {short(path)}", partial(join_stores, source=stray, target=home), kind="move")
        yield Finding(
            first.path,
            1,
            stray.name,
            f"Subagent {stray.name} has these memories only when started in {short(folder)}/",
            (fix,),
            about=short(stray.path),
            proof=(proof,),
        )


def check(snapshot: Snapshot) -> Iterator[Finding]:
    instructions = (unconnected, unconnected_subfolders, misnamed, misread, skipped_imports, dead_globs)
    for find in (unreached_indexes, *instructions, split_memories, dead_skills, unmirrored_skills):
        yield from find(snapshot)


RULE = Rule(
    "not-loaded",
    Severity.WARNING,
    harm=78,
    summary="Text written for an agent never reaches a harness that the project uses",
    why="No harness says what it passed over, so the agent works without those instructions and nobody notices.",
    check=check,
    needs=(Need.DEAD_GLOBS, Need.DEAD_SKILLS),
    tags=Tag.UNREAD,
)
