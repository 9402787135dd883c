import re
from collections.abc import Iterator
from functools import partial

from memtend_engine.features.hygiene import damage
from memtend_engine.features.hygiene.damage import (
    Earlier,
    earlier_text,
    is_emptied,
    merge_conflicts,
    placeholder_lines,
    stray_closing_tags,
    tool_call_line,
)
from memtend_engine.findings import Finding, Former, Need, Rule, Severity, each_document
from memtend_engine.model import EVERY_ROLE, Document, Role, Snapshot
from memtend_engine.plans import Intent
from memtend_engine.reading.status import is_live
from memtend_engine.store.memory_edits import deletion
from memtend_engine.text.lines import line_at, split_lines
from memtend_engine.text.words import counted, shorten


def check(snapshot: Snapshot) -> Iterator[Finding]:
    for finding in each_document(EVERY_ROLE, _on_its_face)(snapshot):
        # Debris in an old log misleads nobody.
        is_harmless = finding.subject == "tool call" and not is_live(snapshot, snapshot.documents[finding.path])
        yield finding._replace(severity=Severity.NOTE) if is_harmless else finding
    for document in snapshot.documents.values():
        if is_emptied(document):
            yield from _emptied(snapshot, document, earlier_text(snapshot, document))
        elif numbers := placeholder_lines(document):
            earlier = earlier_text(snapshot, document)
            # A template or a log may well abridge on purpose.
            if earlier or is_live(snapshot, document):
                yield from (_placeholder(document, number, earlier) for number in numbers)


def _on_its_face(document: Document) -> Iterator[Finding]:
    yield from _tool_markup(document)
    yield from _merge_markers(document)
    yield from _mojibake(document)
    yield from _escaped_breaks(document)
    yield from _line_numbers(document)
    yield from _open_block(document)


def _tool_markup(document: Document) -> Iterator[Finding]:
    path = document.path
    if line := tool_call_line(document):
        message = "holds part of an agent's tool call, which was saved along with the text"
        yield Finding(path, line, "tool call", message, quote=document.line(line).strip())
    elif tags := stray_closing_tags(document):
        written = " ".join(document.text[start:end].strip() for start, end in tags[:3])
        fix = Intent("Remove the stray tags", partial(damage.remove_stray_tags, path=path), True, kind="strip-markup")
        yield Finding(
            path,
            line_at(document.text, tags[0][0]),
            "tool call",
            f"has a stray {written}, left by the tool call that wrote it",
            (fix,),
            cause="Stray tool-call markup was saved with the text",
            quote=written,
            proof=("Nothing in the file opens what this closes.",),
        )


def _merge_markers(document: Document) -> Iterator[Finding]:
    for first, _, _, last in merge_conflicts(document):
        settle = partial(damage.settle_conflict, path=document.path, written=document.lines[first - 1 : last])
        fixes = (Intent(f"Keep {s}", partial(settle, side=s), kind=f"keep-{s.name.lower()}") for s in damage.Side)
        yield Finding(
            document.path,
            first,
            "merge conflict",
            "has a merge conflict that was never settled" if last else "has a marker left from a merge conflict",
            tuple(fixes) if last else (),
            quote=document.line(first),
            proof=(f"The agent reads both versions, on lines {first} to {last}.",) if last else (),
        )


def _mojibake(document: Document) -> Iterator[Finding]:
    if not (garbled := damage.garbled_lines(document)):
        return
    number = min(garbled)
    words = zip(document.line(number).split(" "), garbled[number].split(" "), strict=False)
    written, meant = next(pair for pair in words if pair[0] != pair[1])
    edit = partial(damage.mend_lines, path=document.path, as_meant=damage.garbled_lines)
    yield Finding(
        document.path,
        number,
        "mojibake",
        f"has garbled characters, such as “{shorten(written, 24)}” for “{shorten(meant, 24)}”",
        (Intent("Restore the characters", edit, kind="reencode", recommended=True),),
        cause="Characters were garbled by a save in the wrong encoding",
        proof=(f"On {counted(len(garbled), 'line')}, UTF-8 was read in another encoding and saved again.",),
    )


def _escaped_breaks(document: Document) -> Iterator[Finding]:
    if not (meant := damage.unescaped_lines(document)):
        return
    # In a code block, or before a small letter as in C:\new, it may be no line break.
    is_decided = not any(re.search(r"```|\n[a-z]", text) for text in meant.values())
    edit = partial(damage.mend_lines, path=document.path, as_meant=damage.unescaped_lines)
    yield Finding(
        document.path,
        min(meant),
        "escaped line breaks",
        "has line breaks that were saved as a backslash and an n",
        (Intent("Turn them into line breaks", edit, kind="unescape", recommended=is_decided),),
        cause="Line breaks were saved as a backslash and an n",
        proof=("Headings or list items follow them, and are all read as one line.",),
    )


def _line_numbers(document: Document) -> Iterator[Finding]:
    if not (meant := damage.unnumbered_lines(document)):
        return
    edit = partial(damage.mend_lines, path=document.path, as_meant=damage.unnumbered_lines)
    yield Finding(
        document.path,
        min(meant),
        "line numbers",
        "has the line numbers of the tool that read it saved into its text",
        (Intent("Remove the line numbers", edit, kind="strip-numbers", recommended=True),),
        cause="A reading tool's line numbers were saved with the text",
        quote=document.line(min(meant)).strip(),
        proof=(f"A running count opens {counted(len(meant), 'line')}, before the marks of headings and items.",),
    )


def _open_block(document: Document) -> Iterator[Finding]:
    if not (block := damage.open_block(document)):
        return
    is_loaded = document.role in (Role.INSTRUCTIONS, Role.INDEX)
    # A bare fence after another block is most often meant to close one, in which a second was nested.
    may_close = document.line(block.line).strip() == block.fence and any(s.kind == "fence" for s in document.code[:-1])
    if may_close and not is_loaded:
        return
    edit = partial(damage.close_block, path=document.path)
    yield Finding(
        document.path,
        block.line,
        "open code block",
        "has a code block that never closes, so the rest of the file counts as code",
        # Where the code ends is a guess.
        ()
        if may_close
        else (Intent(f"Close it before the heading on line {block.heading}", edit, kind="close-block"),),
        severity=Severity.WARNING if is_loaded else Severity.NOTE,
        quote=document.line(block.line),
        proof=(f"It swallows “{shorten(document.line(block.heading), 60)}”, and any import or link below that.",),
    )


def _emptied(snapshot: Snapshot, document: Document, earlier: Earlier | None) -> Iterator[Finding]:
    path, is_memory = document.path, document.role is Role.MEMORY
    fixes = [deletion(path).graded("delete")] if is_memory else []
    proof: tuple[str, ...] = ()
    # Only a memory is pointless when empty. Any other file may have been cleared on purpose, which a commit shows.
    if earlier and (is_memory or (earlier.is_latest and snapshot.memories(document.store))):
        edit = partial(damage.restore_emptied, path=path, earlier=document.with_text(earlier.text))
        is_decided = is_memory and not document.description
        fixes.insert(0, Intent("Restore its text from git", edit, kind="restore", recommended=is_decided))
        proof = (f"It had {counted(len(split_lines(earlier.text)), 'line')} in commit {earlier.commit}.",)
    elif document.problem or document.description or not is_memory:
        return
    yield Finding(
        path,
        1,
        "empty",
        "has lost all the text under its header" if document.description else "is empty, so the agent learns nothing",
        tuple(fixes),
        about="",
        proof=proof,
        formerly=(Former("frontmatter-missing", path, document.file_name, ""),),
    )


def _placeholder(document: Document, number: int, earlier: Earlier | None) -> Finding:
    written = document.line(number)
    message = "has a placeholder where its text should be"
    finding = Finding(document.path, number, written.strip(), message, quote=written.strip())
    lost, is_decided = damage.replaced_by(document, number, earlier.text) if earlier else ([], False)
    if not earlier or not lost:
        return finding
    size = counted(len(lost), "line")
    edit = partial(damage.restore_passage, path=document.path, placeholder=written, earlier=earlier.text)
    fix = Intent(f"Restore {size} from git", edit, kind="restore", recommended=is_decided)
    return finding._replace(fixes=(fix,), proof=(f"Commit {earlier.commit} has {size} in its place.",))


RULE = Rule(
    "damaged-text",
    Severity.WARNING,
    harm=65,
    summary="A file was emptied or garbled, or holds the debris of a tool call, a merge or a bad save",
    why="A write went wrong. The agent reads the debris as part of the text, and never sees what was lost.",
    check=check,
    needs=(Need.EARLIER_TEXTS,),
)
