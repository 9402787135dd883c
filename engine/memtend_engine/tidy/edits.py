"""What a proposal's edits do. Each finds its place by content, and refuses if that has been written to since."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from memtend_engine.errors import Refusal
from memtend_engine.features.links.rename import checked_stem
from memtend_engine.features.overlaps.merge import Merge, merge_as_written
from memtend_engine.features.routing.filing import Case
from memtend_engine.features.routing.refiling import SectionMove, refile
from memtend_engine.instructions.audience import project_instructions, started_instructions
from memtend_engine.model import KNOWLEDGE, TYPES, Document, Project, Role, Snapshot, joined, path_from
from memtend_engine.model.document import TIDIED
from memtend_engine.plans import Edits, Intent
from memtend_engine.store.age import LINK_TARGET, essence
from memtend_engine.store.archive import archiving, keep_former
from memtend_engine.store.customs import ARCHIVABLE, habits, main_store
from memtend_engine.store.index_edits import add_entry, has_entry, own_entry, remove_entries, set_hook
from memtend_engine.store.memory_edits import create_memory, superseding
from memtend_engine.store.projections import rebased
from memtend_engine.store.relink import catching_up, caught_up, whereabouts
from memtend_engine.text.frontmatter import new_header, parse_header, set_field
from memtend_engine.text.index import HOOK_LIMIT, Priority, format_link
from memtend_engine.text.lines import append_block, replace_lines, splice
from memtend_engine.text.links import Link, find_links
from memtend_engine.text.secrets import MASK, mask_secrets, visible
from memtend_engine.text.words import counted, digest, shorten
from memtend_engine.tidy.format import Base, Fields, Proposal, masked

_MAY_LINK = ("new", "body", "hook")
_LARGE_PASSAGE = 500
"""Characters. A shorter passage can be read in the review, and would only clutter the archive."""


class Replaced(NamedTuple):
    document: Document
    start: int
    end: int


def _links_in(replaced: Replaced) -> list[Link]:
    document, start, end = replaced
    return [link for link in document.links if start <= link.target_start and link.target_end <= end]


def base_of(replaced: Sequence[Replaced], labels: Mapping[Link, str] | None = None) -> Base:
    """`labels` are read in place of those links' own."""
    texts, targets = [], []
    for each in replaced:
        (document, start, end), links = each, _links_in(each)
        changes = [(link.target_start - start, link.target_end - start, "") for link in links]
        for link in links:
            if labels and link in labels and (at := link.start + 1 - start) >= 0:
                changes.append((at, at + len(link.label), labels[link]))
        texts.append(splice(document.text[start:end], sorted(changes)).strip("\n"))
        targets += [link.target for link in links]
    return Base(digest(*texts), tuple(targets))


def brought_up_to_date(edits: Edits, edit: Fields, base: Base, proposed_at: float) -> Fields:
    """A link that a person has led elsewhere since leads there in the new text too. Any other change refuses."""
    edited = Refusal(f"{edit.get('path')} has been edited since this was proposed")
    replaced = _replaced_text(edits, edit)
    if base.targets is None:
        if not _holds_in_version_1(edit, base, replaced, proposed_at):
            raise edited
        return edit
    links = [(each.document, link) for each in replaced for link in _links_in(each)]
    if len(links) != len(base.targets):
        raise edited
    pairs, labels = set(), {}
    for old, (document, link) in zip(base.targets, links, strict=True):
        if old == link.target or not _has_followed(edits, document, link, old):
            pairs.add((old, link.target))
        elif link.label.strip("`*").removesuffix(".md") == _stem(link.target):
            labels[link] = link.label.replace(_stem(link.target), _stem(old))
    if base.digest not in (base_of(replaced).digest, base_of(replaced, labels).digest):
        raise edited
    moved = {old: new for old, new in pairs if old != new}
    written = {link.target for name in _MAY_LINK for link in find_links(edit.get(name, ""))}
    is_ambiguous = len(dict(pairs)) < len(pairs)
    # The agent may have corrected the same link in another way.
    is_rival = moved.keys() - written and written - {*base.targets, *moved.values()}
    if is_ambiguous or is_rival:
        raise edited
    return {name: _relinked(text, moved) if name in _MAY_LINK else text for name, text in edit.items()}


def _has_followed(edits: Edits, document: Document, link: Link, old: str) -> bool:
    """Whether the link led to `old`, and only followed that memory when it was merged or archived."""
    return any(new == link.target for *_, new in catching_up(edits, document, link._replace(target=old, label="")))


def _stem(target: str) -> str:
    return target.rpartition("/")[2].removesuffix(".md")


def _relinked(text: str, moved: Mapping[str, str]) -> str:
    links = (link for link in find_links(text) if link.target in moved)
    return splice(text, [(link.target_start, link.target_end, moved[link.target]) for link in links])


def _holds_in_version_1(edit: Fields, base: Base, replaced: Sequence[Replaced], proposed_at: float) -> bool:
    """Its digest cannot see a corrected link, so in a file that was written since, the edit must quote each link."""
    texts = ["\n" + document.unmasked[start:end] for document, start, end in replaced]
    if base.digest != (digest(*(str(essence(text)) for text in texts)) if edit["op"] != "create" else ""):
        return False
    quoted = "\n".join(text for text in edit.values() if isinstance(text, str))
    is_untouched = all(each.document.mtime <= proposed_at for each in replaced)
    return is_untouched or all(link in quoted for text in texts for link in LINK_TARGET.findall(text))


_WRITTEN_FIELDS = ("new", "body", "description", "hook", "title", "name", "when")
_LEAVE_SECRETS = "it would write a secret or its mask. Keep a line with a secret as it is, or take the secret out"


def path_of(project: Project, written: str) -> str:
    return joined(project.home, written[2:]) if written.startswith("~/") else joined(project.root, written)


def paths_of(project: Project, proposal: Proposal) -> list[str]:
    """The files that it edits, or for a question those that it quotes."""
    named = (path for e in proposal.edits for path in (e.get("path"), *e.get("others", ()), e.get("into")))
    quoted_files = () if proposal.edits else (item.get("path") for item in proposal.evidence)
    return list(dict.fromkeys(path_of(project, path) for path in (*named, *quoted_files) if path))


def with_bases(snapshot: Snapshot, proposal: Proposal) -> Proposal:
    """Refuses a proposal that cannot be carried out on these files."""
    ways = {f" of the answer “{answer}”": choice for answer, choice in proposal.choices.items()} or {"": proposal}
    return proposal._replace(bases=tuple(base for whose, way in ways.items() for base in _bases(snapshot, way, whose)))


def _bases(snapshot: Snapshot, proposal: Proposal, whose: str) -> Iterator[Base]:
    edits = Edits(snapshot)
    for number, edit in enumerate(proposal.edits, 1):
        try:
            edits.settle()
            yield base_of(_replaced_text(edits, edit))
            _carry_out(edits, edit)
        except Refusal as refusal:
            raise Refusal(f"Edit {number} ({edit['op']}){whose}: {refusal}") from None


def carrying_out(proposal: Proposal) -> Intent:
    def edit(edits: Edits) -> None:
        for each, base in zip(masked(proposal).edits, proposal.bases, strict=True):
            edits.settle()
            _carry_out(edits, brought_up_to_date(edits, each, base, proposal.time))

    return Intent(proposal.title, edit, kind="proposal")


def _carry_out(edits: Edits, edit: Fields) -> None:
    written = "\n".join(edit[name] for name in _WRITTEN_FIELDS if name in edit)
    if visible(written) != written:
        raise Refusal("its text holds control or invisible characters")
    if MASK in (edit.get("description", "") if edit["op"] in ("replace", "rewrite") else written):
        raise Refusal(_LEAVE_SECRETS)
    if edit.get("type", TYPES[0]) not in TYPES:
        raise Refusal(f"`type` must be one of {', '.join(TYPES)}")
    if edit["op"] == "create":
        _create(edits, edit)
        return
    document = _editable(edits, edit["path"])
    edit = {name: caught_up(edits, document, text) if name in _MAY_LINK else text for name, text in edit.items()}
    _OPS[edit["op"]](edits, document, edit)
    after = edits.find(document.path)
    # An instruction file's header can grant tools and name programs, so it counts as settings.
    if after and document.role is Role.INSTRUCTIONS and _header(after) != _header(document):
        raise Refusal(f"the header of {edits.short(document.path)} holds settings, which a proposal cannot change")


def _write(edits: Edits, document: Document, text: str, *, keep_age: bool = False) -> None:
    """Judged on the masked text alone, so that a refusal tells nothing about a secret."""
    if _masked_lines(text) - _masked_lines(document.text) or mask_secrets(text) != text:
        raise Refusal(_LEAVE_SECRETS)
    edits.write(document.path, text, keep_age=keep_age)


def _masked_lines(text: str) -> Counter[str]:
    return Counter(line for line in text.split("\n") if MASK in line)


def _header(document: Document) -> str:
    return document.text[: document.header.end]


def _editable(edits: Edits, written: str) -> Document:
    document = edits.find(path_of(edits.snapshot.project, written))
    if document and document.role not in TIDIED:
        raise Refusal(
            f"{edits.short(document.path)} defines a skill, subagent or automation. Such a file can grant tools and "
            "run programs, so only its owner may edit it. Say what is wrong in a `question` instead"
        )
    if document is None:
        raise Refusal(f"{shorten(written, 100)} is not one of this project's memories, wiki pages or instruction files")
    return edits.document(document.path)


def _replaced_text(edits: Edits, edit: Fields) -> list[Replaced]:
    if (op := edit["op"]) in ("create", "header", "refile"):
        return []
    document = _editable(edits, edit["path"])
    if op in ("replace", "move"):
        return [Replaced(document, *span) for span in _passages(edits, document, edit)]
    if op == "entry":
        if "hook" not in edit or not has_entry(edits, document.path):
            return []
        index, _, entry = own_entry(edits, document.path)
        return [_piece(index, entry.hook)]
    files = (document, *(_editable(edits, path) for path in edit.get("others", ())))
    found = [Replaced(each, each.header.end, len(each.text)) for each in files]
    return [*found, _piece(document, document.description)] if "description" in edit else found


def _piece(document: Document, text: str) -> Replaced:
    return Replaced(document.with_text(text), 0, len(text))


def _passages(edits: Edits, document: Document, edit: Fields) -> list[tuple[int, int]]:
    """Only `all` gives more than one."""

    def places(name: str) -> list[tuple[int, int]]:
        # Another proposal or a person may have led a link in the anchor elsewhere.
        anchors = (edit[name], caught_up(edits, document, edit[name]))
        any_target = f"(?:{LINK_TARGET.pattern})".join(map(re.escape, LINK_TARGET.split(edit[name])))
        exact = (re.escape(anchor) for anchor in anchors if anchor in document.text or edit.get("all"))
        matches = list(re.finditer(next(exact, any_target), document.text))
        if (count := len(matches)) != 1 and not (count and edit.get("all")):
            advice = "Quote more of it, so that it is unique" if count else "Copy it exactly, without line numbers"
            raise Refusal(f"`{name}` occurs {counted(count, 'time')} in {document.file_name}. {advice}")
        return [match.span() for match in matches]

    if "old" in edit:
        return places("old")
    [first], [last] = places("from"), places("to")
    if last[0] < first[0]:
        raise Refusal(f"`to` comes before `from` in {document.file_name}")
    return [(first[0], max(first[1], last[1]))]


def _without(text: str, start: int, end: int) -> str:
    """Whole lines leave no blank ones behind."""
    before, after = text[:start], text[end:]
    if before.endswith("\n") and after.startswith("\n"):
        after = after.lstrip("\n") if before.endswith("\n\n") else after[1:]
    return before + after if after else before.rstrip("\n") + "\n"


def _replace(edits: Edits, document: Document, edit: Fields) -> None:
    text, spans = document.text, _passages(edits, document, edit)
    for start, end in reversed(spans):
        text = splice(text, [(start, end, edit["new"])]) if edit["new"] else _without(text, start, end)
    old = document.text[slice(*spans[0])]
    # Replacing it is how a proposal takes a secret out, and the archive must not bring that back.
    if len(old) >= _LARGE_PASSAGE and document.role in ARCHIVABLE and MASK not in old and old not in text:
        keep_former(edits, document, old, tag=f"-{base_of([Replaced(document, *spans[0])]).digest[:4]}")
    if sum(bool(f.fault) for f in parse_header(text).fields) > sum(bool(f.fault) for f in document.header.fields):
        raise Refusal(f"it would leave the header of {document.file_name} invalid. Put the value in double quotes")
    _write(edits, document, text)


def _with_body(document: Document, body: str) -> str:
    if parse_header(body).present:
        raise Refusal("`body` must not start with a header, because the file keeps its own")
    return _header(document) + "\n" * document.header.present + body.strip("\n") + "\n"


def _rewrite(edits: Edits, document: Document, edit: Fields) -> None:
    if document.role not in KNOWLEDGE:
        raise Refusal(f"{document.file_name} is not a memory or a page. Change it with `replace`, `move` or `entry`")
    text = _with_body(document, edit["body"])
    description = " ".join(edit.get("description", "").split())
    _write(edits, document, set_field(text, "description", description) if description else text)
    _keep_whole(edits, document, edit, document.body)


def _keep_whole(edits: Edits, former: Document, edit: Fields, body: str) -> None:
    now = edits.document(former.path)
    # Asking whether the new text has the secret itself would confirm a guess at it.
    if former.secret_values and _masked_lines(former.text) - _masked_lines(now.text):
        raise Refusal(f"{former.file_name} has a secret, which cannot be copied to the archive. Redact it first")
    if (former.body.strip(), former.description) != (now.body.strip(), now.description):
        keep_former(edits, former, body, former.description if "description" in edit else "")


def _give_header(edits: Edits, document: Document, edit: Fields) -> None:
    if document.role not in ARCHIVABLE or document.header.present or document.store.harness == "hermes":
        raise Refusal(f"{document.file_name} is not a memory or a page that lacks a header")
    is_nested = habits(edits.snapshot, document.store).nested_type
    header = new_header(document.stem, " ".join(edit["description"].split()), edit["type"], nested=is_nested)
    _write(edits, document, header + "\n" + document.text.lstrip("\n"), keep_age=True)


def _refile(edits: Edits, document: Document, edit: Fields) -> None:
    heading, when = re.sub("^#+ ", "", edit["heading"].strip()), " ".join(edit.get("when", "").split())
    refile(edits, [SectionMove(document.path, heading, Case(edit["case"]), tuple(edit.get("paths", ())), when)])


def _move(edits: Edits, document: Document, edit: Fields) -> None:
    [(start, end)] = _passages(edits, document, edit)
    if path_of(edits.snapshot.project, edit["into"]) == project_instructions(edits.snapshot):
        started_instructions(edits)
    into = _editable(edits, edit["into"])
    text = append_block(into.text, rebased(document.text[start:end], document.folder, into.folder))
    if into.path == document.path or start < document.header.end or parse_header(text).end > len(into.text) + 1:
        raise Refusal("a passage moves from below one file's header to below another's")
    _write(edits, into, text)
    _write(edits, document, _without(document.text, start, end), keep_age=True)


def _fitting(hook: str) -> str:
    if len(hook := " ".join(hook.split())) > HOOK_LIMIT:
        raise Refusal(f"the hook has {len(hook)} characters, and the limit is {HOOK_LIMIT}")
    return hook


def _entry(edits: Edits, document: Document, edit: Fields) -> None:
    path = document.path
    if edit.get("remove"):
        own_entry(edits, path)
        remove_entries(edits, path)
        return
    if not has_entry(edits, path):
        add_entry(edits, path)
    if "hook" in edit:
        set_hook(edits, path, _fitting(edit["hook"]))
    if "title" in edit:
        index, n, entry = own_entry(edits, path)
        old = entry.text[entry.links[0].start : entry.links[0].end]
        new = format_link(edit["title"], path_from(index.folder, path), entry.priority if "⭐" in old else None)
        edits.write(index.path, replace_lines(index.text, n + 1, n + 1, [index.lines[n].replace(old, new, 1)]))


def _retire(edits: Edits, document: Document, edit: Fields) -> None:
    heir = whereabouts(edits.snapshot, path_of(edits.snapshot.project, edit["by"])) if "by" in edit else None
    by = _editable(edits, heir.path if heir else edit["by"]).path if "by" in edit else None
    (superseding(document.path, by) if by else archiving([document.path])).edit(edits)


def _merge(edits: Edits, document: Document, edit: Fields) -> None:
    others = tuple(dict.fromkeys(_editable(edits, path).path for path in edit["others"]))
    hook = _fitting(edit.get("hook") or (edit["description"] if len(edit["description"]) <= HOOK_LIMIT else ""))
    merge = Merge(document.path, others, edit["description"], hook if document.role is Role.MEMORY else "")
    merge_as_written(edits, merge, _with_body(document, edit["body"]))
    # Its links to the others lead to the merged memory, as all links to them do.
    _keep_whole(edits, document, edit, caught_up(edits, document, document.body))


def _create(edits: Edits, edit: Fields) -> None:
    store, stem = main_store(edits.snapshot), checked_stem(edit["name"])
    if store is None:
        raise Refusal("this project has no store of memories to add one to")
    if edits.free_path(store.path, stem) != joined(store.path, f"{stem}.md"):
        raise Refusal(f"there is already a memory named {stem}")
    title = stem.replace("_", " ").replace("-", " ").capitalize()
    star = Priority.READ_FIRST if edit.get("read_first") else None
    path = joined(store.path, f"{stem}.md")
    body = caught_up(edits, Document(path, b"", Role.MEMORY, store, path, 0, 0), edit["body"])
    create_memory(edits, store, title, body, edit["type"], description=edit["description"], priority=star, stem=stem)


_OPS: dict[str, Callable[[Edits, Document, Fields], None]] = {
    "replace": _replace,
    "rewrite": _rewrite,
    "move": _move,
    "entry": _entry,
    "retire": _retire,
    "merge": _merge,
    "header": _give_header,
    "refile": _refile,
}
