"""Tidying with the user's own agent: the brief that it gets, and the queue of what it proposes."""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from memtend_engine.disk.headless import Agent as Agent
from memtend_engine.disk.headless import agent_from, agent_named, ask_agent, installed_agents
from memtend_engine.disk.state.files import write_lock
from memtend_engine.errors import Refusal
from memtend_engine.findings import PROPOSAL, QUESTION, Finding, Severity
from memtend_engine.harnesses.headless import HEADLESS
from memtend_engine.model import Document, Progress, Snapshot
from memtend_engine.plans import Intent, Plan
from memtend_engine.plans.plan import Guarded
from memtend_engine.text.secrets import mask_secrets, shown
from memtend_engine.text.words import shorten
from memtend_engine.tidy.edits import carrying_out, path_of, paths_of, with_bases
from memtend_engine.tidy.evidence import found_evidence, with_project_files
from memtend_engine.tidy.format import Proposal, json_in, listed_in, masked, parse_proposal, title_in
from memtend_engine.tidy.pinning import ALL_PINS, TITLES, take_pins
from memtend_engine.tidy.review import NO_EVIDENCE, Summary, evidence_lines, summary_of, what_goes
from memtend_engine.tidy.verdicts import accepting, load_queue, save_queue, verdict_on
from memtend_engine.workspace import Workspace

MOST_WAITING = 300
USUAL_SECONDS = 900
_MOST_SETTLED = 200


class Refused(NamedTuple):
    title: str
    reason: str


class Intake(NamedTuple):
    queued: list[Proposal]
    refused: list[Refused]


class Waiting(NamedTuple):
    """A proposal, checked again against today's files. `obstacle` says why it can no longer be accepted."""

    proposal: Proposal
    paths: list[str]
    evidence: list[str]
    """A line for each piece, which says whether it still holds."""
    obstacle: str = ""
    summary: Summary | None = None
    plan: Plan | None = None
    snapshot: Snapshot | None = None

    @property
    def adds(self) -> list[str]:
        return [add.text for add in self.summary.adds] if self.summary else []

    @property
    def loses(self) -> list[str]:
        """The text that leaves live memory. It is worked out only when asked for."""
        lost = what_goes(self.snapshot, self.plan) if self.snapshot and self.plan else []
        return list(dict.fromkeys(loss.part or loss.text for loss in lost))


class Proposals:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._project = workspace, workspace.project

    def brief(
        self,
        only: Sequence[str] = (),
        *,
        baseline: bool = False,
        goal: str = "",
        everything: bool = False,
        at_start: bool = False,
        progress: Progress | None = None,
    ) -> list[str]:
        """The work order, in parts; none if there is nothing to check. `only` are the paths of the files to cover."""
        from memtend_engine.disk.headless import fit_to_send
        from memtend_engine.tidy.brief.commits import recent_commits
        from memtend_engine.tidy.brief.parts import Scope, Sources, brief_parts

        sendable = fit_to_send(self._workspace.scan(evidence=False, progress=progress), only)
        report = self._workspace.audit(self._workspace.gather(sendable, progress), strict=False, progress=progress)
        sources = Sources(report.snapshot, report.by_path, recent_commits(self._project), load_queue(self._project))
        return brief_parts(sources, Scope(only, baseline, goal, everything, at_start))

    def propose(self, text: str, by: str = "") -> Intake:
        """Check each proposal and queue it. No memory is changed."""
        items, snapshot = listed_in(text), self._workspace.scan(evidence=False)
        checked, intake = [], Intake([], [])
        for item in items:
            try:
                checked.append(self._checked(snapshot, masked(parse_proposal(item))._replace(by=by, time=snapshot.now)))
            except Refusal as refusal:
                intake.refused.append(Refused(title_in(item), shown(str(refusal))))
        try:
            unpinned = take_pins(snapshot, text, self._drafts(snapshot, checked))
        except Refusal as refusal:  # the agent's proposals must not be lost with its pins
            unpinned = [(ALL_PINS, str(refusal))]
        intake.refused.extend(map(Refused._make, unpinned))
        with write_lock(self._project):
            queue = {proposal.id: proposal for proposal in load_queue(self._project)}
            settled = [key for key, proposal in queue.items() if verdict_on(snapshot, proposal)]
            for proposal in checked:
                if proposal.id not in queue and len(queue) - len(settled) >= MOST_WAITING:
                    intake.refused.append(Refused(proposal.title, f"{MOST_WAITING} proposals are waiting already"))
                else:
                    queue[proposal.id] = proposal
                    intake.queued.append(proposal)
            if intake.queued:
                forgotten = settled[:-_MOST_SETTLED]
                save_queue(self._project, [proposal for key, proposal in queue.items() if key not in forgotten])
        return intake

    def _drafts(self, snapshot: Snapshot, new: Sequence[Proposal]) -> Iterator[Document]:
        """The files as each new or waiting proposal, or each answer to a question, would leave them."""
        for proposal in (
            each for whole in (*self._unsettled(snapshot), *new) for each in whole.choices.values() or [whole]
        ):
            with suppress(Refusal):
                yield from filter(None, self._plan(snapshot, proposal).outcome.values())

    def _checked(self, snapshot: Snapshot, proposal: Proposal) -> Proposal:
        verdict = verdict_on(snapshot, proposal)
        if verdict:
            raise Refusal(f"The owner has dealt with this already, so do not propose it again. It was {verdict}")
        for item in proposal.evidence:
            found_evidence(snapshot, item)
        proposal = with_bases(with_project_files(snapshot) if proposal.refiles else snapshot, proposal)
        if proposal.edits and not self._plan(snapshot, proposal).changes:
            raise Refusal("It would change nothing")
        for choice in proposal.choices.values():
            self._plan(snapshot, choice)
        return proposal

    def _plan(self, snapshot: Snapshot, proposal: Proposal) -> Plan:
        snapshot = with_project_files(snapshot) if proposal.refiles else snapshot
        preview = self._workspace.preview(carrying_out(proposal), snapshot)
        if preview.objections:
            raise Guarded(preview.objections)
        return preview.plan

    def waiting(self, snapshot: Snapshot, ids: Sequence[str] = ()) -> list[Waiting]:
        """Oldest first, or those with these ids."""
        return [self._rechecked(snapshot, each) for each in (self.find(snapshot, ids) or self._unsettled(snapshot))]

    def rows(self, snapshot: Snapshot) -> tuple[Finding, ...]:
        """What is waiting, as rows of the queue. None is planned until its fix is previewed."""
        return tuple(_row(snapshot, proposal) for proposal in self._unsettled(snapshot))

    def adding_nothing(self, snapshot: Snapshot) -> tuple[Intent, list[Finding]]:
        """The intent that accepts every proposal that adds no sentence, and their rows."""
        chosen = []
        for proposal in self._unsettled(snapshot):
            with suppress(Refusal):
                if proposal.edits and summary_of(snapshot, self._plan(snapshot, proposal), [proposal]).is_plain:
                    chosen.append((_row(snapshot, proposal), accepting(proposal)))
        if not chosen:
            raise Refusal("No proposal that adds no sentence is waiting.")
        return self._workspace.bulk(chosen), [row for row, _ in chosen]

    def _unsettled(self, snapshot: Snapshot) -> list[Proposal]:
        return [proposal for proposal in load_queue(self._project) if not verdict_on(snapshot, proposal)]

    def _rechecked(self, snapshot: Snapshot, proposal: Proposal) -> Waiting:
        row = Waiting(proposal, paths_of(self._project, proposal), evidence_lines(snapshot, proposal))
        if not proposal.edits:
            return row
        try:
            plan = self._plan(snapshot, proposal)
        except Refusal as refusal:
            return row._replace(obstacle=str(refusal))
        summary = summary_of(snapshot, plan, [proposal])
        return row._replace(paths=row.paths or list(plan.outcome), summary=summary, plan=plan, snapshot=snapshot)

    def find(self, snapshot: Snapshot, ids: Sequence[str]) -> list[Proposal]:
        queue = {proposal.id: proposal for proposal in self._unsettled(snapshot)}
        if unknown := [key for key in ids if key not in queue]:
            raise Refusal(f"No waiting proposal has the id “{unknown[0]}”. `memtend proposals` lists them.")
        return [queue[key] for key in dict.fromkeys(ids)]

    def need_evidence(self, ids: Sequence[str]) -> bool:
        """Whether accepting these, or without ids any, takes a full scan."""
        return any(proposal.refiles for proposal in load_queue(self._project) if proposal.id in ids or not ids)

    def agents(self) -> list[Agent]:
        """Those that are installed."""
        return installed_agents(self._project)

    def agent(self, name: str | None, command: str | None) -> Agent:
        if name:
            return agent_named(self._project, name)
        if command is None:
            raise Refusal(f"Name the program to run, with --agent ({', '.join(HEADLESS)}) or --command")
        return agent_from(self._project, command)

    def ask(self, agent: Agent, parts: Sequence[str], progress: Progress, seconds: float = USUAL_SECONDS) -> Intake:
        """Give the agent each part in turn, and queue its answers. What is refused goes back to it once."""
        whole, given = Intake([], []), self._workspace.scan(evidence=False)
        for number, part in enumerate(parts, 1):
            doing = f"{agent.name} is reading" + (f" part {number} of {len(parts)}" if parts[1:] else "")

            def answer(text: str, doing: str = doing) -> str:
                return ask_agent(
                    self._project, agent, text, seconds, lambda so_far: progress(doing, int(so_far), int(seconds))
                )

            try:
                queued, refused = self._conversation(agent, part, answer, given)
            except Refusal as refusal:
                kept = f"Earlier parts queued {len(whole.queued):,}." if whole.queued else ""
                raise Refusal(f"{str(refusal).rstrip('.')}. No file was changed. {kept}".strip()) from None
            known = {proposal.id for proposal in whole.queued}
            whole.queued.extend(proposal for proposal in queued if proposal.id not in known)
            whole.refused.extend([refusal for refusal in refused if refusal not in whole.refused])
        return whole

    def _conversation(self, agent: Agent, part: str, answer: Callable[[str], str], given: Snapshot) -> Intake:
        said = answer(part)
        if (written := json_in(said)) is None:
            raise Refusal(f"{agent.name} answered without proposals: {shorten(mask_secrets(said), 200) or '(nothing)'}")
        first = self._take(agent, written, given)
        if not first.refused:
            return first
        reasons = "\n".join(f"- {title}: {reason}" for title, reason in first.refused)
        again = (
            f"{part}\n\n## Your earlier answer\n\n{mask_secrets(written)}\n\n"
            "These were refused, and the others are queued. "
            f"Answer with corrected versions of these alone, under the same titles.\n\n{reasons}\n"
        )
        try:
            second = self._take(agent, json_in(answer(again)) or "{}", given)
        except Refusal:
            return first
        answered = {each.title for each in second.queued} | {each.title for each in second.refused}
        queued = {proposal.id: proposal for proposal in (*first.queued, *second.queued)}
        # A pin or a check that was taken leaves no title behind.
        left = (r for r in first.refused if r.title not in answered and not r.title.startswith(TITLES))
        return Intake([*queued.values()], [*left, *second.refused])

    def _take(self, agent: Agent, written: str, given: Snapshot) -> Intake:
        """An agent has checked no file that changed while it worked, and none at all if it cannot read the code."""
        whole, now = json.loads(written), self._workspace.scan(evidence=False)
        changed = {path for path, d in now.documents.items() if not (old := given.find(path)) or old.raw != d.raw}
        if agent.headless and not agent.headless.reads_project:
            whole["checked"] = []
        if isinstance(checked := whole.get("checked"), list):
            whole["checked"] = [path for path in checked if path_of(self._project, str(path)) not in changed]
        return self.propose(json.dumps(whole, ensure_ascii=False), agent.name)


def _row(snapshot: Snapshot, proposal: Proposal) -> Finding:
    reason = f"{proposal.by or 'Your agent'}: {proposal.why}" if proposal.why else ""
    evidence = (evidence_lines(snapshot, proposal) or [NO_EVIDENCE]) if proposal.question else ()
    return Finding(
        next(iter(paths_of(snapshot.project, proposal)), snapshot.project.root),
        1,
        "",
        proposal.title,
        fixes=(accepting(proposal).graded(recommended=True),) if proposal.edits else (),
        severity=Severity.NOTE,
        quote=proposal.question,
        proof=tuple(filter(None, (reason, *evidence))),
        rule=QUESTION if proposal.question else PROPOSAL,
        id=proposal.id,
    )
