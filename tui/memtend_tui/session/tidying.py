"""Asking the user's agent to tidy, and what the user does with one of its proposals beyond accepting it."""

import shlex
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from memtend_engine import Refusal
from memtend_engine.findings import Finding
from memtend_engine.text import counted
from memtend_engine.tidy import (
    USUAL_SECONDS,
    Agent,
    Intake,
    Proposal,
    Proposals,
    Summary,
    accepting,
    answering,
    chosen_by,
    evidence_lines,
    reworded,
    summary_of,
    wordings,
)
from memtend_engine.workspace import Preview
from memtend_tui.dialogs import AskText
from memtend_tui.jobs import Cancelled, Job, in_thread, started
from memtend_tui.session.session import Session
from memtend_tui.widgets.proposal import full_lines, summary_lines
from memtend_tui.widgets.reader import Line, Reader
from memtend_tui.widgets.screens import Dialog
from memtend_tui.widgets.text import QUIET, line


class _Scope(NamedTuple):
    only: tuple[str, ...] = ()
    everything: bool = False
    baseline: bool = False
    has_goal: bool = False
    at_start: bool = False


async def do_ask(shell: Session) -> None:
    """Give the brief to the user's agent, or stop the one that is working."""
    if job := shell.agent_job:
        if await shell.confirm("Your agent is still working", "What it has proposed so far stays queued.", "Stop it"):
            job.cancel()
        return
    if faults := shell.agent_faults:
        shell.agent_faults = []
        await shell.read("From the last run", map(line, faults))
        return
    proposals = Proposals(shell.workspace)
    scope = await shell.choose("Ask your agent to tidy", _scopes(shell), "It only proposes. You review every change.")
    if scope is None:
        return
    goal = await shell.ask_text("Your goal", "", "such as: halve what a session loads") if scope.has_goal else ""
    if goal is None:
        return
    shell.say("Writing the brief…")
    parts = await in_thread(
        proposals.brief,
        scope.only,
        baseline=scope.baseline,
        goal=goal,
        everything=scope.everything,
        at_start=scope.at_start,
    )
    shell.say("" if parts else "Every file has been checked and none has changed, so no agent need run.")
    if not parts or (agent := await _chosen_agent(shell, proposals)) is None:
        return
    message = (
        f"This takes {counted(len(parts), 'run')} of {shlex.join(agent.command)}, on {sum(map(len, parts)):,} "
        "characters of memory and evidence, with secrets masked. A run is repeated once if part of its answer is "
        f"refused. Each may take {USUAL_SECONDS // 60} minutes, while you carry on."
    )
    if await shell.confirm(f"Run {agent.name}?", message, "Run it"):
        shell.run_worker(_run(shell, proposals, agent, parts), group="agent")


def _scopes(shell: Session) -> list[tuple[str, _Scope]]:
    try:
        paths = shell.pane.chosen_paths() or [shell.document.path]
    except Refusal:
        paths = []
    files = [document for path in paths if (document := shell.snapshot.find(path))]
    name = files[0].label if len(files) == 1 else f"These {len(files):,} files"
    return [
        *([(name, _Scope(tuple(document.path for document in files)))] if files else []),
        ("What is new, changed or unchecked", _Scope()),
        ("Only what loads at every start\teven what was checked", _Scope(everything=True, at_start=True)),
        ("The whole store\teven what was checked", _Scope(everything=True)),
        ("Towards a goal…\tthe whole store, with your aim", _Scope(everything=True, has_goal=True)),
        ("Write the recovery baseline\twhat a new session must know", _Scope(baseline=True)),
    ]


async def _chosen_agent(shell: Session, proposals: Proposals) -> Agent | None:
    installed = proposals.agents()
    choices = [(f"{agent.name}\tread-only", [agent]) for agent in installed]
    typed = shlex.join(shell.typed_agent.command) if shell.typed_agent else ""
    if shell.typed_agent:
        choices.insert(0, (f"{typed}\tas you typed it", [shell.typed_agent]))
    none_found = "" if installed else "Claude Code, Codex and Gemini CLI are not on your PATH."
    chosen = await shell.choose("Which program?", [*choices, ("Another program…", [])], none_found)
    if chosen is None or chosen:
        return chosen[0] if chosen else None
    title, hint = "A command that reads the brief on standard input", "it runs with your rights"
    agent = await shell.ask_until(partial(proposals.agent, None), title, typed, hint)
    shell.typed_agent = agent or shell.typed_agent
    return agent


async def _run(shell: Session, proposals: Proposals, agent: Agent, parts: list[str]) -> None:
    def work(job: Job) -> Intake:
        told = -1

        def progress(doing: str, seconds: int, _: int) -> None:
            nonlocal told
            job.check()
            if seconds != told:
                told = seconds
                shell.call_later(
                    partial(shell.show_progress, f"{doing}, {seconds // 60}:{seconds % 60:02} · T stops it")
                )

        return proposals.ask(agent, parts, progress)

    shell.agent_job, result = started(work)
    faults: list[str] = []
    try:
        queued, refused = await result
        faults = [f"Refused “{title}”: {reason}" for title, reason in refused]
        then = "T says why others were refused." if refused else "Triage (1) has them." * bool(queued)
        shell.say(f"{agent.name} queued {counted(len(queued), 'proposal')}.", then=then)
    except Cancelled:
        shell.say(f"{agent.name} was stopped. No file was changed.")
    except (Refusal, OSError) as refusal:
        faults = [str(refusal)]
        shell.say(faults[0], error=True, then="T shows all of it.")
    # A dialog that opened by itself would take the keys that the user meant for something else.
    shell.agent_job, shell.agent_faults = None, faults
    shell.call_later(shell.show_progress, "")
    shell.scanner.request()


def _proposals(shell: Session, rows: Sequence[Finding]) -> list[Proposal]:
    return Proposals(shell.workspace).find(shell.snapshot, [row.id for row in rows])


def summary_for(shell: Session, rows: Sequence[Finding], preview: Preview) -> Summary:
    return summary_of(preview.snapshot, preview.plan, _proposals(shell, rows))


def review_lead(
    shell: Session, rows: Sequence[Finding], preview: Preview, chosen: Proposal | None = None
) -> list[Line]:
    """`chosen` is what the answer to a question accepts."""
    titles = [line(("· ", QUIET), row.message) for row in rows if rows[1:]]
    summary = summary_of(preview.snapshot, preview.plan, [chosen] if chosen else _proposals(shell, rows))
    return [*titles, *summary_lines(summary, (), min(shell.size.width, 100) - 8, "The diff follows."), line()]


class _InFull(Dialog[bool]):
    HINTS = (("apply", "accept"), ("j/k", "scroll"), ("cancel", "close"))

    def do_apply(self) -> None:
        self.dismiss(True)

    def do_open(self) -> None:
        self.do_cancel()


async def show_in_full(shell: Session, rows: Sequence[Finding], preview: Preview) -> bool:
    """Whether the user accepts it there."""

    def lines() -> list[Line]:
        notes = (
            note for each in _proposals(shell, rows) for note in (each.why, *evidence_lines(preview.snapshot, each))
        )
        return full_lines(preview, summary_for(shell, rows, preview), [*notes])

    page, reader = _InFull(), Reader(preview.plan.title)
    reader.show(await in_thread(lines))
    page.parts = (reader,)
    return bool(await shell.ask(page))


async def do_accept_plain(shell: Session) -> None:
    """Review, as one change, all the proposals that add no sentence."""
    intent, rows = await in_thread(Proposals(shell.workspace).adding_nothing, shell.snapshot)
    await shell.carry_out(intent, [row.id for row in rows], review=True, lead=partial(review_lead, shell, rows))


async def answer(shell: Session, row: Finding) -> None:
    [question] = _proposals(shell, [row])
    offered = [(f"{text}\t{counted(len(choice.edits), 'edit')}", text) for text, choice in question.choices.items()]
    text = await shell.choose(question.title, [*offered, ("Another answer…", "")], question.question) if offered else ""
    if text == "":
        text = await shell.ask(AskText(question.title, "", "your answer, for the next brief", question.question))
    if text:
        choice = chosen_by(question, text)
        lead = partial(review_lead, shell, [row], chosen=choice)
        await shell.carry_out(answering(question, text), [row.id], review=bool(choice and choice.edits), lead=lead)


async def edit_first(shell: Session, row: Finding) -> None:
    [proposal] = _proposals(shell, [row])
    texts = wordings(proposal)
    if not texts:
        raise Refusal("This proposal writes no text of its own, so there is nothing to edit.")
    choices = [(f"{each.label}\t{' '.join(each.text.split())[:60]}", each) for each in texts]
    wording = await shell.choose("Edit which text?", choices) if texts[1:] else texts[0]
    text = wording.text if wording else None
    # A refused or abandoned review leads back to the typing, so that it is not lost.
    while wording and text is not None and (text := await shell.edit_text(wording.label, text)) is not None:
        try:
            intent = accepting(proposal, reworded(proposal, wording, text))
            if await shell.carry_out(intent, [row.id], review=True, lead=partial(review_lead, shell, [row])):
                return
        except Refusal as refusal:
            shell.say(str(refusal), error=True)
