"""Files that a harness passes over or misreads, for their name, their byte order mark or their header."""

from collections.abc import Iterator
from functools import partial

from memtend_engine.features.loading.repairs import complete_header, mend_scope, mended_scope, remove_mark, rename_file
from memtend_engine.findings import Finding, Severity
from memtend_engine.harnesses import DEFAULT_HARNESS, harness_named
from memtend_engine.harnesses.claude_code import OTHER_SCOPE_KEYS
from memtend_engine.harnesses.loading import globs_of
from memtend_engine.harnesses.names import AGENTS_MD, CLAUDE_FILES, CLAUDE_LOCAL, SKILL_MD, SKILLS_FOLDER
from memtend_engine.harnesses.skills import has_torn_header
from memtend_engine.instructions.audience import first_present, harnesses_in_use, own_words
from memtend_engine.instructions.load import is_ours, load_at_root, loads, start_at_root, surroundings
from memtend_engine.model import Document, Role, Snapshot
from memtend_engine.model.harness import Misnamed
from memtend_engine.model.load import Fault, Loaded
from memtend_engine.plans import Intent
from memtend_engine.store.memory_edits import set_header_field
from memtend_engine.text.frontmatter import invalid_fields, parse_header
from memtend_engine.text.sentences import first_sentence
from memtend_engine.text.words import listed


def misnamed(snapshot: Snapshot) -> Iterator[Finding]:
    candidates = [found for found in surroundings(snapshot).misnamed if found.path in snapshot.documents]
    if not candidates:
        return
    used = harnesses_in_use(snapshot)
    for found in candidates:
        # A name such as `Claude.md` shows which harness is meant, but a folder called `skills` does not.
        if found.harness not in used and harness_named(found.harness).workspaces:
            continue
        document = snapshot.documents[found.path]
        if own_words(document) and not _is_reached(snapshot, document, [found.harness, *used]):
            yield _misnamed(snapshot, document, found)


def _is_reached(snapshot: Snapshot, document: Document, names: list[str]) -> bool:
    """By a link, an import or a setting, or because a file that does load tells the agent to read it."""
    arriving = [item.document for name in names for item in load_at_root(snapshot, name).files if not item.never_loads]
    return any(other.real == document.real or document.file_name in other.text for other in arriving)


def _misnamed(snapshot: Snapshot, document: Document, found: Misnamed) -> Finding:
    short, title = snapshot.project.short, harness_named(found.harness).title
    right, is_case = short(found.right), found.path.lower() == found.right.lower()
    proof = [f"{title} looks for {right}" + (", and on Linux the case of a name counts." if is_case else ".")]
    finding = Finding(document.path, 1, "name", f"{title} reads no file of this name", about=short(found.path))
    if taken := start_at_root(snapshot).files.read(found.right):
        proof = [f"{title} reads {right} instead. What it should know belongs there."]
        is_copy = own_words(taken) == own_words(document)
        return finding._replace(
            proof=tuple(proof), severity=Severity.WARNING if is_case and not is_copy else Severity.NOTE
        )
    displaces = found.harness == DEFAULT_HARNESS and right in (*CLAUDE_FILES, CLAUDE_LOCAL)
    displaces = displaces and bool(first_present(snapshot, AGENTS_MD)) and not first_present(snapshot, *CLAUDE_FILES)
    proof += [f"Once {right} exists, {title} reads {AGENTS_MD} only through an import."] * displaces
    edit = partial(rename_file, path=found.path, right=found.right)
    # Whether a file is to load at every start is for its owner to say. A skill loads only when it is needed.
    fix = Intent(f"Rename it to {right}", edit, kind="rename", recommended=is_case and document.role is Role.SKILL)
    # A loose file among the skills is as likely a page that they or the instructions refer to.
    if document.role is Role.SKILL and not is_case:
        finding = finding._replace(severity=Severity.NOTE)
    cause = f"{title} skips skills that are not in a {SKILL_MD}" if document.role is Role.SKILL else None
    cause = cause or (f"{title} skips rules whose names end wrongly" if right.count("/") > 1 else None)
    return finding._replace(proof=tuple(proof), fixes=(fix,), cause=cause)


def misread(snapshot: Snapshot) -> Iterator[Finding]:
    readers: dict[tuple[str, Fault], dict[str, Loaded]] = {}
    for load in (load for name in harnesses_in_use(snapshot) for load in loads(snapshot)[name]):
        for item in load.files:
            is_meant = item.document.role in (Role.INSTRUCTIONS, Role.SKILL) and item.document.text.strip()
            if item.fault and is_meant and is_ours(snapshot, item.path):
                readers.setdefault((item.path, item.fault), {})[load.harness.title] = item
    for (path, fault), items in readers.items():
        # Those that skip the file are the ones to name.
        items = {title: item for title, item in items.items() if item.never_loads} or items
        finding = _DESCRIBE[fault](next(iter(items.values())), listed(list(items)))._replace(subject=fault.value)
        # A skill that is written for one harness need not suit another that also looks in its folder.
        if f"/{SKILLS_FOLDER}/" in path and harness_named(DEFAULT_HARNESS).title not in readers[path, fault]:
            finding = finding._replace(severity=Severity.NOTE)
        yield finding if path in snapshot.documents else finding._replace(fixes=())


def _with_mark(item: Loaded, readers: str) -> Finding:
    edit = partial(remove_mark, path=item.path)
    effect = "The file is skipped" if item.never_loads else "The header counts for nothing"
    return Finding(
        item.path,
        1,
        "",
        f"A byte order mark hides its header from {readers}",
        (Intent("Remove the byte order mark", edit, kind="encoding", recommended=True),),
        cause="Byte order marks hide headers",
        proof=(f"Three invisible bytes stand before the `---`, which must come first. {effect}.",),
    )


def _with_bad_header(item: Loaded, readers: str) -> Finding:
    skill, reason = item.document, (item.when or "").removeprefix("never: ") if item.never_loads else item.note
    opening = first_sentence(" ".join(own_words(skill)[:3])[:600])
    fixes = []
    is_whole = not has_torn_header(skill) if skill.header.present else not skill.text.startswith("---")
    if is_whole and (skill.description or opening):
        edit = partial(complete_header, path=item.path, description=skill.description or opening)
        # The agent picks a skill by its description, so a borrowed sentence needs the owner's eye.
        title = "Mend the header" if skill.description else "Add a header, with its first sentence as the description"
        kind = "header" if skill.description else "describe"
        fixes = [Intent(title, edit, kind=kind, recommended=bool(skill.description))]
    effect = "Is skipped" if item.never_loads else "Has its description ignored"
    return Finding(
        item.path,
        1,
        "",
        f"{effect} by {readers}: {reason}",
        tuple(fixes),
        cause=f"Broken headers hide skills or subagents from {readers}",
        proof=("The file must open with its name and description, between two lines of `---`.",),
    )


def _with_bad_scope(item: Loaded, readers: str) -> Finding:
    rule = item.document
    lines = rule.lines[rule.header.line : max(0, rule.header.last_line - 1)]
    changed = [n for n, (old, new) in enumerate(zip(lines, mended_scope(lines), strict=True)) if old != new]
    faulty = next((field for field in rule.header.fields if field.fault), None)
    number = rule.header.line + 1 + changed[0] if changed else faulty.line if faulty else 1
    reason = "This line is not valid YAML." if rule.header.line == 1 else "The header must start on the first line."
    reason = reason if rule.header.present else "No second line of `---` closes the header."
    fix = Intent("Mend the header", partial(mend_scope, path=item.path), kind="header", recommended=True)
    effect = "never loads" if item.never_loads else "loads with every file"
    is_enough = not invalid_fields(parse_header("\n".join(["---", *mended_scope(lines), "---"])))
    return Finding(
        item.path,
        number,
        "",
        f"{readers} cannot read the header, so the rule {effect}",
        (fix,) if changed and is_enough else (),
        cause=f"A rule with an unreadable header {effect}",
        quote=rule.line(number).strip(),
        proof=(reason,),
    )


def _with_other_key(item: Loaded, readers: str) -> Finding:
    rule = item.document
    field = next(field for key in OTHER_SCOPE_KEYS if globs_of(rule, key) and (field := rule.header.field(key)))
    # The old key stays, since the file may serve the other tool too.
    edit = partial(set_header_field, path=item.path, key="paths", value=", ".join(globs_of(rule, field.key)))
    return Finding(
        item.path,
        field.line,
        "",
        f"{readers} ignores `{field.key}`, so the rule loads with every file",
        (Intent("Name the same files under `paths`", edit, kind="header"),),
        cause="Rules name their files under another tool's key, and so load with every file",
        quote=rule.line(field.line).strip(),
        proof=(f"`{field.key}` is another tool's key. {readers} limits a rule only by `paths`.",),
    )


_DESCRIBE = {
    Fault.MARK: _with_mark,
    Fault.HEADER: _with_bad_header,
    Fault.SCOPE: _with_bad_scope,
    Fault.KEY: _with_other_key,
}
