from collections.abc import Iterator
from functools import partial

from memtend_engine.features.staleness.fixes import answers, rewriting
from memtend_engine.features.staleness.outdated_files import by_name
from memtend_engine.findings import Finding, Need, Rule, Severity, Tag
from memtend_engine.model import Document, Snapshot
from memtend_engine.plans import Intent
from memtend_engine.reading.citations import Command, about_project, commands, installs, repository_of
from memtend_engine.reading.claims import MOST_REPORTED, Claim, claims
from memtend_engine.text.mentions import is_writable

_RUN_WITH = {"npm": "npm run", "deno": "deno task", "composer": "composer run"}


def check(snapshot: Snapshot) -> Iterator[Finding]:
    return by_name(snapshot, RULE.name, _findings(snapshot))


def _findings(snapshot: Snapshot) -> Iterator[Finding]:
    for document in about_project(snapshot) if repository_of(snapshot).tasks else ():
        by_mention = {command.mention: command for command in commands(document)}
        for family in sorted({command.family for command in by_mention.values()}):
            for claim in _claims(snapshot, document, family, MOST_REPORTED):
                yield _finding(snapshot, claim, by_mention[claim.mention])
    for document in about_project(snapshot) if repository_of(snapshot).managers else ():
        yield from (_other_manager(snapshot, claim) for claim in _install_claims(snapshot, document))


def _install_claims(snapshot: Snapshot, document: Document) -> Iterator[Claim]:
    managers = repository_of(snapshot).managers
    old = (m for m in installs(document) if m.name.split()[0] in managers)
    return claims(snapshot, document, old)


def _other_manager(snapshot: Snapshot, claim: Claim) -> Finding:
    said = claim.mention.name
    commit, old_lock, install, lock = repository_of(snapshot).managers[said.split()[0]]
    change = f"The project changed from {said.split()[0]} to {install.split()[0]}"
    fixes = (
        rewriting(claim, install, _install_claims, f"Rewrite {said} as {install}", "update-command", is_proven=False),
        *answers(snapshot, claim, f"{change} in {commit}."),
    )
    proof = [f"Commit {commit} deleted {old_lock}, and {lock} is there now."]
    return claim.refuted(RULE.name, f"{change}, but it still says `{said}`", proof, fixes, change)


def _finding(snapshot: Snapshot, claim: Claim, command: Command) -> Finding:
    name = claim.mention.name
    commit, path, successor, _, now_in = repository_of(snapshot).tasks[command.family, name]
    fate = f"was renamed to {successor} in {path}" if successor else f"was removed from {path}"
    correction, cause = f"`{name}` {fate} in {commit}.", f"The task {name} {fate}, but is still given as a command"
    proof = [f"Commit {commit} took {name} out of {path}, and no other such file has it."]
    moved = []
    if successor:
        proof.append(f"The same commit added {successor}, which runs the same thing.")
    elif now_in:
        runner, new_path = now_in
        fate += f" and is now in {new_path}"
        correction = f"Since {commit}, `{name}` is in {new_path}."
        cause = f"Commands still use tasks that went from {path} to {new_path}"
        instead = f"{_RUN_WITH.get(runner, runner)} {name}"
        proof.append(f"Try `{instead}`.")
        moved = [_running_instead(claim, command.family, instead)]
    fixes = [*moved, *answers(snapshot, claim, correction)]
    # `npm test` is built in, and no other name can take its place without `run`.
    needs_run = any(other.written == f"npm {name}" for other in commands(claim.document))
    if successor and is_writable(successor) and not needs_run:
        find, title = partial(_claims, family=command.family, most=None), f"Rewrite {name} as {successor}"
        fixes.insert(0, rewriting(claim, successor, find, title, "update-command", is_proven=True))
    return claim.refuted(RULE.name, f"`{command.written}` no longer works: {name} {fate}", proof, fixes, cause)


def _running_instead(claim: Claim, family: str, new: str) -> Intent:
    """Only offered, since the other tool may take its arguments differently."""

    def with_runner(claim: Claim) -> Claim:
        old = claim.mention
        written = next(command.written for command in commands(claim.document) if command.mention == old)
        return claim._replace(mention=old._replace(name=written, start=old.end - len(written)))

    def find(snapshot: Snapshot, document: Document) -> Iterator[Claim]:
        return map(with_runner, _claims(snapshot, document, family, None))

    whole = with_runner(claim)
    return rewriting(whole, new, find, f"Rewrite {whole.mention.name} as {new}", "update-command", is_proven=False)


def _claims(snapshot: Snapshot, document: Document, family: str, most: int | None) -> Iterator[Claim]:
    tasks = repository_of(snapshot).tasks
    suspects = (
        command.mention
        for command in commands(document)
        if command.family == family
        and (lost := tasks.get((family, command.mention.name)))
        and not (command.may_be_program and lost.is_program)
    )
    return claims(snapshot, document, suspects, most)


RULE = Rule(
    "stale-command",
    Severity.WARNING,
    harm=62,
    summary="A named script, make target, task or package manager was removed",
    why="The agent runs the command as written, and then has to guess what replaced it.",
    check=check,
    needs=(Need.REPOSITORY,),
    tags=Tag.STALE,
)
