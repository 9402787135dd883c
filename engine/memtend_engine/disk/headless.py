"""Running the user's own agent, and which files may be sent to it.

Only the user names the agent. A symlink or an import that came with a clone could lead to any private file.
"""

import os
import shlex
import shutil
import signal
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from memtend_engine.disk.git.run import Git, GitFailed
from memtend_engine.disk.programs import is_outside, search_path
from memtend_engine.disk.reader import DiskReader
from memtend_engine.disk.scan.auto_memory import auto_memory_folder
from memtend_engine.disk.state.files import make_private_folder
from memtend_engine.disk.write.guards import is_open, open_folders
from memtend_engine.errors import Refusal
from memtend_engine.harnesses.headless import HEADLESS, Headless, answer_in
from memtend_engine.model import Document, Project, Snapshot, is_within, joined, relative
from memtend_engine.plans import Plan
from memtend_engine.text.words import listed, shorten

_MOST_BYTES = 20_000_000
_POLL_SECONDS = 0.1
_HELPERS = ("bash", "git", "node", "rg", "sh")


class Agent(NamedTuple):
    """`command` starts with the program's full path. A command that the user typed has no `headless`."""

    name: str
    command: tuple[str, ...]
    headless: Headless | None = None


def _program(project: Project, name: str) -> str | None:
    return shutil.which(name, path=search_path(project, name))


def installed_agents(project: Project) -> list[Agent]:
    memory = auto_memory_folder(project, DiskReader())
    folders = [project.root, *([memory] if os.path.isdir(memory) and not is_within(memory, project.root) else [])]
    return [
        Agent(name, (program, *headless.arguments(folders)), headless)
        for name, headless in HEADLESS.items()
        if (program := _program(project, headless.command[0]))
    ]


def agent_named(project: Project, name: str) -> Agent:
    if name not in HEADLESS:
        raise Refusal(f"There is no agent named “{name}”. There are {listed(list(HEADLESS))}; --command runs any other")
    for agent in installed_agents(project):
        if agent.name == name:
            return agent
    raise Refusal(f"`{HEADLESS[name].command[0]}` is not in your PATH, outside the project")


def agent_from(project: Project, typed: str) -> Agent:
    """The words are split, and ~/ is expanded, as a shell would, but no shell runs."""
    try:
        name, *arguments = (project.home + word[1:] if word.startswith("~/") else word for word in shlex.split(typed))
    except ValueError:
        raise Refusal("The command is empty, or has a quote that is not closed") from None
    found = shutil.which(joined(project.cwd, name)) if "/" in name else _program(project, name)
    if not found:
        raise Refusal(f"The program `{name}` was not found. One inside the project runs only if you give its path")
    return Agent(os.path.basename(name), (os.path.abspath(found), *arguments))


def _empty_folder(project: Project) -> str:
    """Not a temporary one: agents also take settings from the folders above, and anyone can write in /tmp."""
    folder = joined(project.cache_folder, "empty")
    if not is_outside(project, folder):
        raise Refusal("An agent would obey this project's settings, because XDG_CACHE_HOME lies inside it")
    make_private_folder(folder)
    return folder


def _path_for(project: Project, agent: Agent) -> str:
    """For what the agent starts in turn, and for the interpreter that its first line asks `env` to find."""
    line = b""
    with suppress(OSError), open(agent.command[0], "rb") as file:
        line = file.readline(256)
    interpreters = os.fsdecode(line).split()[1:] if line.startswith(b"#!") and b"\0" not in line else []
    return search_path(project, *_HELPERS, *interpreters)


def ask_agent(project: Project, agent: Agent, text: str, seconds: float, waiting: Callable[[float], object]) -> str:
    """`waiting` is told the seconds so far, and may raise to stop the agent."""
    headless = agent.headless
    variables = {**project.environment, **(headless.variables if headless else {}), "PATH": _path_for(project, agent)}
    with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as errors:
        given.write((headless.prompt(text, project.root) if headless else text).encode(errors="replace"))
        given.seek(0)
        try:
            folder = _empty_folder(project) if headless else project.root
            process = subprocess.Popen(
                agent.command,
                stdin=given,
                stdout=out,
                stderr=errors,
                cwd=folder,
                env=variables | {"PWD": folder},
                start_new_session=True,
            )
        except OSError as error:
            raise Refusal(f"{agent.name} could not be started: {error.strerror}") from None
        started = time.monotonic()
        try:
            while process.poll() is None:
                waiting(time.monotonic() - started)
                if time.monotonic() - started > seconds:
                    raise Refusal(f"{agent.name} gave no answer within {seconds:g} seconds, so it was stopped")
                if os.fstat(out.fileno()).st_size + os.fstat(errors.fileno()).st_size > _MOST_BYTES:
                    raise Refusal(f"{agent.name} printed over {_MOST_BYTES // 10**6} MB, so it was stopped")
                time.sleep(_POLL_SECONDS)
        finally:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()
        output, complaint = (os.pread(f.fileno(), _MOST_BYTES, 0).decode(errors="replace") for f in (out, errors))
    if process.returncode:
        said = shorten((complaint.strip() or answer_in(output).strip())[-300:], 300)
        raise Refusal(f"{agent.name} failed with status {process.returncode}" + (f": {said}" if said else ""))
    return headless.answer(output) if headless else answer_in(output)


def private_paths(snapshot: Snapshot) -> set[str]:
    """The files that lie outside the project and its stores, or that lead to one which git does not share."""
    documents, folders = snapshot.documents.values(), open_folders(snapshot, Plan("", ()))
    outside = {document.path for document in documents if not is_open(document.real, folders)}
    links = [d for d in documents if d.real != d.path and d.path not in outside]
    return outside | _leading_to_private(snapshot.project, links)


def fit_to_send(snapshot: Snapshot, named: Sequence[str] = ()) -> Snapshot:
    """Audit this, so that no finding quotes what is left out. Refuses if one of the `named` files is left out."""
    project, withheld = snapshot.project, private_paths(snapshot)
    for path in named:
        if snapshot.require(path).path in withheld:
            raise Refusal(f"{project.short(path)} leads outside the project or to a private file, so no brief holds it")
    if not withheld:
        return snapshot
    # They still exist, so a link to one is not broken.
    others = {alias for alias, path in snapshot.aliases.items() if path in withheld}
    return replace(snapshot.with_documents(dict.fromkeys(withheld)), present=snapshot.present | withheld | others)


def _leading_to_private(project: Project, links: Sequence[Document]) -> set[str]:
    """The links that git shares, to files that it does not: its own, and those that it ignores, such as `.env`."""
    inside = (d for d in links if is_within(d.path, project.root) and is_within(d.real, project.root))
    targets = {link.path: relative(link.real, project.root) for link in inside}
    if not targets or not project.in_git:
        return set()
    try:
        shared = set(Git(project).files())
    except GitFailed:
        return set(targets)
    return {path for path, target in targets.items() if target not in shared and _is_shared(project, path, shared)}


def _is_shared(project: Project, path: str, shared: set[str]) -> bool:
    """The link may be the file itself, or a folder above it."""
    parts = relative(path, project.root).split("/")
    return any("/".join(parts[:end]) in shared for end in range(1, len(parts) + 1))
