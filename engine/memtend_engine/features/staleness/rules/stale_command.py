from collections.abc import Iterator
from functools import partial

from memtend_engine.features.staleness.citations import about_project
from memtend_engine.features.staleness.claims import MOST_REPORTED, Claim, claims
from memtend_engine.features.staleness.commands import commands
from memtend_engine.features.staleness.fixes import answers, is_writable, rewriting
from memtend_engine.model import Document, Finding, Rule, Severity, Snapshot
from memtend_engine.model.repository import Repository

_RUN_WITH = {"npm": "npm run", "deno": "deno task", "composer": "composer run"}


def check(snapshot: Snapshot) -> Iterator[Finding]:
    tasks = (snapshot.evidence(Repository) or Repository()).tasks
    for document in about_project(snapshot) if tasks else ():
        by_mention = {command.mention: command for command in commands(document)}
        for family in sorted({command.family for command in by_mention.values()}):
            find = partial(_claims, family=family, most=None)
            for claim in _claims(snapshot, document, family, MOST_REPORTED):
                name, written = claim.mention.name, by_mention[claim.mention].written
                commit, path, successor, _, now_in = tasks[family, name]
                fate = f"was renamed to {successor} in {path}" if successor else f"was removed from {path}"
                if now_in := None if successor else now_in:
                    fate += f" and is now in {now_in[1]}"
                fixes = answers(
                    snapshot,
                    document,
                    f"Since {commit}, `{name}` is in {now_in[1]}." if now_in else f"`{name}` {fate} in {commit}.",
                )
                # `npm test` is built in, and no other name can take its place without `run`.
                needs_run = any(c.written == f"npm {name}" for c in by_mention.values())
                if successor and is_writable(successor) and not needs_run:
                    title = f"Rewrite {name} as {successor}"
                    fixes.insert(0, rewriting(claim, successor, find, title, "update-command", is_proven=True))
                proof = [f"Commit {commit} took {name} out of {path}, and no other such file has it."]
                proof += [f"Try `{_RUN_WITH.get(now_in[0], now_in[0])} {name}`."] if now_in else []
                proof += [f"The same commit added {successor}, which runs the same thing."] if successor else []
                cause = f"The task {name} {fate}, but is still given as a command"
                if now_in:
                    cause = f"Commands still use tasks that went from {path} to {now_in[1]}"
                yield claim.refuted(RULE.name, f"`{written}` no longer works: {name} {fate}", proof, fixes, cause)


def _claims(snapshot: Snapshot, document: Document, family: str, most: int | None) -> Iterator[Claim]:
    tasks = (snapshot.evidence(Repository) or Repository()).tasks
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
    summary="A named script, make target or task was removed",
    why="The agent runs the command as written, and then has to guess what replaced it.",
    check=check,
    slow=True,
)
