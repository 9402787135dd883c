"""Adding and removing one link, and the fixes for one that leads nowhere."""

from memtend_engine.errors import Refusal
from memtend_engine.features.links.dead_ends import Dangling
from memtend_engine.memo import lazy_pattern
from memtend_engine.model import Role
from memtend_engine.plans import Edits, Intent
from memtend_engine.store.repairs import links_like, repointing
from memtend_engine.store.resolving import link_to, resolver
from memtend_engine.text.code import code_spans
from memtend_engine.text.lines import append_block, splice
from memtend_engine.text.links import Link, embed_start

_SEE_ALSO = lazy_pattern(r"(?i)[*_]*(?:see also|related)[*_]*:.*(?:\]\]|\)|`)(\.?)$")


def add_link(edits: Edits, source_path: str, target_path: str) -> None:
    """At the end of the file, on its "See also" line if it closes with one."""
    source, target = edits.document(source_path), edits.document(target_path)
    if source.path == target.path:
        raise Refusal(f"{source.file_name} cannot link to itself")
    if source.role is Role.INDEX:
        raise Refusal(f"{edits.short(source_path)} is an index; add the memory to it instead")
    if any(resolver(edits.snapshot).resolve(source, link) == target.path for link in source.links):
        raise Refusal(f"{source.file_name} already links to {target.file_name}")
    link, kept = link_to(edits, source, target), source.text.rstrip()
    if closing := _SEE_ALSO.match(kept.rpartition("\n")[2]):
        at = len(kept) - len(closing[1])
        text = f"{source.text[:at]}, {link}{source.text[at:]}"
    else:
        text = append_block(source.text, f"See also: {link}")
    if any(span.kind == "fence" and span.end == len(text) for span in code_spans(text)):
        raise Refusal(f"{edits.short(source_path)} ends inside a code block, where a link would not count")
    edits.write(source_path, text)


def linking(source: str, target: str) -> Intent:
    title = f"Link {source.rpartition('/')[2]} to {target.rpartition('/')[2]}"
    return Intent(title, lambda edits: add_link(edits, source, target), kind="link")


def unlinking(path: str, like: Link) -> Intent:
    """The link becomes the words that a reader saw."""

    def edit(edits: Edits) -> None:
        source, links = links_like(edits, path, like)
        changes = [(embed_start(source.text, k), k.end, k.label or k.target) for k in links]
        edits.write(path, splice(source.text, changes), keep_age=True)

    return Intent(f"Unlink {like.target}, keeping its text", edit, kind="unlink")


def writing_missing(wanted: Dangling, body: str = "") -> Intent:
    def edit(edits: Edits) -> None:
        from memtend_engine.features.links.rename import write_missing

        write_missing(edits, wanted, body)

    return Intent(f"Write {wanted.stem}.md" + ("" if body else " as a stub"), edit, kind="write")


def fixes_for(item: Dangling) -> tuple[Intent, ...]:
    """The likeliest first. Only a sure repair is recommended: unlinking leaves the sentence promising more."""
    path, link, repair = item.source.path, item.link, item.repair
    fixes = [repointing(path, link, repair.path, recommended=repair.is_sure)] if repair else []
    if link.kind != "markdown" and not item.removal:
        fixes.append(writing_missing(item))
    return (*fixes, unlinking(path, link))
