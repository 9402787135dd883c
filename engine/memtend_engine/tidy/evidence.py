"""Whether a proposal's evidence holds. Finding a quote does not make the proposal right, so nothing says "verified"."""

import os
import re

from memtend_engine.disk.git.absence import first_holders
from memtend_engine.disk.git.run import LOG, Git, GitFailed
from memtend_engine.disk.reader import DiskReader, read_file
from memtend_engine.errors import Refusal
from memtend_engine.features.pins.evidence import code_in
from memtend_engine.features.routing.evidence import ProjectFiles, gather_project_files
from memtend_engine.memo import remembered
from memtend_engine.model import Snapshot, is_within, relative
from memtend_engine.text.lines import line_at
from memtend_engine.text.secrets import mask_secrets
from memtend_engine.text.words import quoted, shorten
from memtend_engine.tidy.edits import path_of
from memtend_engine.tidy.format import Fields

_MOST_SHOWN = 200


def found_evidence(snapshot: Snapshot, item: Fields) -> str:
    """A line for the user. Raises a Refusal that says why, if it does not hold."""
    if "missing" in item:
        if os.path.lexists(_inside(snapshot, item["missing"])):
            raise Refusal(f"{item['missing']} exists, so it is not missing")
        return f"no such file  {item['missing']}"
    if "absent" in item:
        _require_absent(snapshot, item["absent"])
        return f"not in the code  {shorten(item['absent'], _MOST_SHOWN)}"
    if "commit" in item:
        where, text = f"commit {item['commit']}", _commit_text(snapshot, item["commit"])
    else:
        raw, _, error = read_file(_inside(snapshot, item["path"]))
        if error:
            raise Refusal(f"{item['path']} cannot be read: {error}")
        where, text = item["path"], code_in(raw).text
    # Masked, or an agent could learn a secret by guessing at it.
    text = mask_secrets(text)
    match = re.search(r"\s+".join(map(re.escape, item["quote"].split())), text)
    if not match:
        raise Refusal(f"{where} does not have the quote {quoted(item['quote'])}")
    line = "" if "commit" in item else f":{line_at(text, match.start())}"
    return f"quote found  {where}{line}  {shorten(item['quote'], _MOST_SHOWN)}"


@remembered
def with_project_files(snapshot: Snapshot) -> Snapshot:
    """`refile` checks its globs and its new file's name against them, and a quick scan does not list them."""
    if snapshot.evidence(ProjectFiles):
        return snapshot
    return snapshot.informed({ProjectFiles: gather_project_files(snapshot, DiskReader())})


def _inside(snapshot: Snapshot, written: str) -> str:
    path = path_of(snapshot.project, written)
    real, root = os.path.realpath(path), snapshot.project.root
    # A store in the project may be a committed symlink, so only those that lie outside it widen the bounds.
    stores = [os.path.realpath(store.path) for store in snapshot.stores if not is_within(store.path, root)]
    if not any(is_within(real, folder) for folder in (root, *stores)) or ".git" in relative(real, root).split("/"):
        raise Refusal(f"{shorten(written, 100)} is outside the project and its stores")
    return path


def _require_git(snapshot: Snapshot) -> None:
    if not snapshot.project.in_git:
        raise Refusal("This project is not in git, so its evidence can only be {path, quote} or {missing}")


def _commit_text(snapshot: Snapshot, commit: str) -> str:
    if not re.fullmatch("[0-9a-f]{6,64}", commit):
        raise Refusal("`commit` must be a commit's hash")
    _require_git(snapshot)
    try:
        patch = Git(snapshot.project).ask(*LOG, "-1", "-p", "--format=%B", f"{commit}^{{commit}}", "--")
    except GitFailed:
        raise Refusal(f"There is no commit {commit} in this repository") from None
    text = patch.decode(errors="replace")
    return text + re.sub(r"(?m)^[-+]", "", text)


def _require_absent(snapshot: Snapshot, text: str) -> None:
    if "\n" in text or len(text) < 3:
        raise Refusal("`absent` must be one line of at least three characters")
    _require_git(snapshot)
    try:
        holders = first_holders(snapshot, [text])
    except GitFailed as failure:
        raise Refusal(f"Git could not be asked ({failure})") from None
    if holders:
        raise Refusal(f"{quoted(text)} is not absent, because {holders[text]} has it")
