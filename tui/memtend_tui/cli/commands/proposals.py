"""Tidying with the user's own agent: its brief, and the queue of what it proposes."""

import shlex
import signal
import sys
from argparse import ArgumentParser
from contextlib import nullcontext

from memtend_engine import Refusal
from memtend_engine.features.pins import count_pins
from memtend_engine.harnesses import HEADLESS
from memtend_engine.model import Snapshot
from memtend_engine.plans import Intent
from memtend_engine.text import NotText, counted, decode, shorten, shown
from memtend_engine.tidy import (
    MOST_CHARACTERS,
    NO_EVIDENCE,
    USUAL_SECONDS,
    Intake,
    Proposals,
    Waiting,
    accepting_all,
    answering,
    rejecting,
    what_goes,
)
from memtend_tui.cli.options import Arguments, add_format, count
from memtend_tui.cli.output import say, say_json, shown_path
from memtend_tui.cli.writing import add_write_options, say_plan, write

_ALL_CHECKED = "Every file has been checked and none has changed, so no agent need run. --all covers them again."


def _add_scope(parser: ArgumentParser) -> None:
    parser.add_argument("files", nargs="*", metavar="FILE", help="cover only these files")
    parser.add_argument("--baseline", action="store_true", help="ask for the recovery baseline instead")
    parser.add_argument("--goal", default="", metavar="TEXT", help="your aim, such as halving what a session loads")
    parser.add_argument("--all", action="store_true", help="also the files that were checked and have not changed")


def _brief(arguments: Arguments) -> list[str]:
    workspace = arguments.workspace
    snapshot = workspace.scan(evidence=False)
    only = [arguments.document(snapshot, typed).path for typed in arguments.files]
    return Proposals(workspace).brief(only, baseline=arguments.baseline, goal=arguments.goal, everything=arguments.all)


def add_brief_arguments(parser: ArgumentParser) -> None:
    _add_scope(parser)
    parser.add_argument("--part", type=count, default=1, metavar="N", help="which part of a long brief (default 1)")


def run_brief(arguments: Arguments) -> None:
    """Print a work order from which your agent can propose how to tidy the memory."""
    parts = _brief(arguments) or [_ALL_CHECKED]
    if arguments.part > len(parts):
        raise Refusal(f"The brief has only {counted(len(parts), 'part')}")
    print(parts[arguments.part - 1])


def add_propose_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="the proposals as JSON; - reads standard input")
    parser.add_argument("--by", default="", metavar="NAME", help="who proposes them, to show in the review")
    add_format(parser)


def run_propose(arguments: Arguments) -> int:
    """Check an agent's proposals and queue them for your review. No memory is changed."""
    workspace = arguments.workspace
    is_piped = arguments.file == "-"
    name = "Standard input" if is_piped else arguments.file
    try:
        with nullcontext(sys.stdin.buffer) if is_piped else open(workspace.absolute(name), "rb") as file:
            text = decode(file.read(4 * MOST_CHARACTERS))
    except OSError as error:
        raise Refusal(f"{name} cannot be read: {error.strerror}") from None
    except NotText as fault:
        raise Refusal(f"{name} cannot be read: {fault}") from None
    return _say_intake(Proposals(workspace).propose(text, shorten(arguments.by, 40)), arguments)


def _say_intake(intake: Intake, arguments: Arguments) -> int:
    if arguments.format == "json":
        queued = [{"id": proposal.id, "title": proposal.title} for proposal in intake.queued]
        say_json(queued=queued, refused=[each._asdict() for each in intake.refused])
    else:
        for proposal in intake.queued:
            say(("queued   ", "green"), (f"{proposal.id}  ", "dim"), proposal.title)
        for title, reason in intake.refused:
            say(("refused  ", "red"), f"{title}: {reason}")
        say(f"Queued {counted(len(intake.queued), 'proposal')}.", " Review them in `memtend`." * bool(intake.queued))
        if pins := count_pins(arguments.workspace.scan(evidence=False)):
            say(f"The memory now has {counted(pins, 'pin')}. One on a proposed sentence counts once you accept that.")
    return int(bool(intake.refused))


def add_proposals_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("ids", nargs="*", metavar="ID", help="print these in full, with what goes and the diff")
    add_format(parser)


def run_proposals(arguments: Arguments) -> None:
    """List the proposals that wait for your review, with the sentences that each adds."""
    workspace = arguments.workspace
    snapshot = workspace.scan(evidence=False)
    rows = Proposals(workspace).waiting(snapshot, arguments.ids)
    if arguments.format == "json":
        say_json(proposals=[_described(row) for row in rows])
        return
    for row in rows:
        _say_waiting(row, in_full=bool(arguments.ids))
        if arguments.ids and row.plan:
            for loss in what_goes(snapshot, row.plan):
                say(("    - ", "red"), " ".join(loss.in_words.split()))
            say_plan(workspace, row.plan)
    if not rows:
        say("No proposal is waiting. `memtend tidy` asks for some.")
    elif not arguments.ids:
        say("`memtend proposals ID` shows what goes, and the diff.")
        if plain := sum(bool(row.summary and row.summary.is_plain) for row in rows):
            say(f"`memtend accept --adding-nothing` accepts the {counted(plain, 'proposal')} with no new sentence.")


def _say_waiting(row: Waiting, *, in_full: bool) -> None:
    proposal, summary = row.proposal, row.summary
    say((f"{proposal.id}  ", "dim"), (proposal.title, "bold"), f" · {summary.size}" if summary else "")
    if summary and summary.is_move and not in_full:
        return
    why = proposal.why if in_full else shorten(proposal.why, 230)
    for note in filter(None, (proposal.question, why, ", ".join(map(shown_path, row.paths)) * in_full)):
        say(f"    {note}")
    for answer, choice in proposal.choices.items():
        say(f"    --answer {shlex.quote(answer)}", (f"  {counted(len(choice.edits), 'edit')}", "dim"))
    adds = summary.adds if summary else []
    for text in summary.takes if summary and not in_full else ():
        say(("    - ", "red"), text)
    for add in (add for add in adds if not add.is_cut):
        say(("    ! ", "yellow") if add.is_pressing else ("    + ", "green"), add.in_words)
        for evidence in add.evidence:
            say((f"        {evidence}", "dim"))
    rest = [*summary.notes, *summary.other_evidence, summary.kept] if summary else row.evidence
    for note in filter(None, (NO_EVIDENCE * (not row.evidence and not any(add.evidence for add in adds)), *rest)):
        say((f"    {note}", "dim"))
    if row.obstacle:
        say((f"    It can no longer be accepted: {row.obstacle}", "red"))


def _described(row: Waiting) -> dict[str, object]:
    proposal = row.proposal
    return {
        "id": proposal.id,
        "title": proposal.title,
        "why": proposal.why,
        "paths": [shown_path(path) for path in row.paths],
        "adds": row.adds,
        "loses": row.loses,
        "question": proposal.question or None,
        "answers": list(proposal.choices),
        "evidence": row.evidence,
        "obstacle": row.obstacle or None,
        "by": proposal.by or None,
    }


def add_reject_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("ids", nargs="+", metavar="ID", help="as `memtend proposals` prints it")
    add_write_options(parser)


def add_accept_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("ids", nargs="*", metavar="ID", help="as `memtend proposals` prints it")
    parser.add_argument("--adding-nothing", action="store_true", help="accept every proposal that adds no sentence")
    add_write_options(parser)
    parser.add_argument("--answer", metavar="TEXT", help="your answer to a question; an offered one applies its edits")


def run_accept(arguments: Arguments) -> None:
    """Apply proposals as one operation, or answer a question."""
    if bool(arguments.ids) == arguments.adding_nothing or (arguments.adding_nothing and arguments.answer):
        raise Refusal("Give either the ids of proposals or --adding-nothing. `memtend proposals` lists them.")

    def choose(snapshot: Snapshot) -> Intent:
        if arguments.adding_nothing:
            return Proposals(arguments.workspace).adding_nothing(snapshot)[0]
        chosen = Proposals(arguments.workspace).find(snapshot, arguments.ids)
        if arguments.answer is None:
            return accepting_all(chosen)
        if len(chosen) > 1:
            raise Refusal("--answer takes one question at a time")
        return answering(chosen[0], arguments.answer)

    write(arguments, choose, evidence=Proposals(arguments.workspace).need_evidence(arguments.ids))


def run_reject(arguments: Arguments) -> None:
    """Turn proposals down. They are refused if they are proposed again."""
    write(arguments, lambda snapshot: rejecting(Proposals(arguments.workspace).find(snapshot, arguments.ids)))


def add_tidy_arguments(parser: ArgumentParser) -> None:
    _add_scope(parser)
    program = parser.add_mutually_exclusive_group()
    program.add_argument("--agent", choices=tuple(HEADLESS), help="the agent to run, without the means to write")
    program.add_argument("--command", metavar="CMD", help="any other program that reads the brief on standard input")
    parser.add_argument("--timeout", type=count, default=USUAL_SECONDS, metavar="SECONDS", help="for each answer")
    parser.add_argument("--dry-run", action="store_true", help="say what would run, and run nothing")
    add_format(parser)


def run_tidy(arguments: Arguments) -> int:
    """Give the brief to your own agent, and queue what it proposes."""
    proposals = Proposals(arguments.workspace)
    agent, parts = proposals.agent(arguments.agent, arguments.command), _brief(arguments)
    if not parts:
        print(_ALL_CHECKED, file=sys.stderr if arguments.format == "json" else sys.stdout)
        return _say_intake(Intake([], []), arguments) if arguments.format == "json" else 0
    size = f"{sum(map(len, parts)):,} characters in {counted(len(parts), 'part')}"
    print(
        shown(f"{'Would run' if arguments.dry_run else 'Running'} {shlex.join(agent.command)} on {size}."),
        file=sys.stderr,
    )
    if arguments.dry_run:
        return 0
    said = ""

    def progress(doing: str, seconds: int, _: int) -> None:
        nonlocal said
        if said != (now := f"{doing}, {seconds // 60} min so far. Ctrl+C stops it."):
            print(said := now, file=sys.stderr)

    # The agent has a session of its own, so a hang-up must reach it through us.
    for number in (signal.SIGHUP, signal.SIGTERM):
        signal.signal(number, signal.default_int_handler)
    return _say_intake(proposals.ask(agent, parts, progress, arguments.timeout), arguments)
