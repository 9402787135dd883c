"""Running the user's own agent. Only the user names it: nothing in a project does."""

import os
import shlex
import shutil
import signal
import subprocess
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from memtend_engine.errors import Refusal
from memtend_engine.harnesses.headless import HEADLESS, answer_in
from memtend_engine.model import Project, is_within, joined
from memtend_engine.text.words import listed, shorten

_MOST_BYTES = 20_000_000
_POLL_SECONDS = 0.1


class Agent(NamedTuple):
    """`command` starts with the program's full path."""

    name: str
    command: tuple[str, ...]


def _program(project: Project, name: str) -> str | None:
    """A PATH entry inside the project would let a clone choose what runs."""
    folders = filter(os.path.isabs, project.environment.get("PATH", os.defpath).split(":"))
    outside = (f for f in folders if is_within(project.home, project.root) or not is_within(f, project.root))
    return shutil.which(name, path=":".join(outside))


def installed_agents(project: Project) -> list[Agent]:
    found = ((name, _program(project, command[0]), command[1:]) for name, command in HEADLESS.items())
    return [Agent(name, (program, *arguments)) for name, program, arguments in found if program]


def agent_named(project: Project, name: str) -> Agent:
    if name not in HEADLESS:
        raise Refusal(f"There is no agent named “{name}”. There are {listed(list(HEADLESS))}; --command runs any other")
    for agent in installed_agents(project):
        if agent.name == name:
            return agent
    raise Refusal(f"`{HEADLESS[name][0]}` is not in your PATH")


def agent_from(project: Project, typed: str) -> Agent:
    """The words are split, and ~/ is expanded, as a shell would, but no shell runs."""
    try:
        name, *arguments = (project.home + word[1:] if word.startswith("~/") else word for word in shlex.split(typed))
    except ValueError:
        raise Refusal("The command is empty, or has a quote that is not closed") from None
    found = (
        shutil.which(joined(project.cwd, name))
        if "/" in name
        else shutil.which(name, path=project.environment.get("PATH"))
    )
    if not found:
        raise Refusal(f"The program `{name}` was not found")
    return Agent(os.path.basename(name), (os.path.abspath(found), *arguments))


def ask_agent(project: Project, agent: Agent, text: str, seconds: float, waiting: Callable[[float], object]) -> str:
    """`waiting` is told the seconds so far, and may raise to stop the agent."""
    with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as errors:
        given.write(text.encode(errors="replace"))
        given.seek(0)
        try:
            process = subprocess.Popen(
                agent.command,
                stdin=given,
                stdout=out,
                stderr=errors,
                cwd=project.root,
                env=project.environment,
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
    return answer_in(output)
