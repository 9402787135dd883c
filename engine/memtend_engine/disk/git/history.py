"""Keeping what was learnt from a walk through the commits, so that new commits only extend it.

A merge puts its branch's commits among the old ones, by date, and an amend takes the last one away. So what is kept
is used only if its commits are exactly the start of today's walk. A second copy stays some way behind for those cases.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

from memtend_engine.disk.cache import load_cached, save_cached
from memtend_engine.disk.git.run import LOG, Git, Head, id_lines
from memtend_engine.memo import lazy, lazy_pattern
from memtend_engine.text.progress import TICKET, ticket_name, tickets_in
from memtend_engine.text.secrets import mask_secrets
from memtend_engine.text.words import shorten

MOST_COMMITS = 100_000
ID_LENGTH = 12
_BEHIND = 200

Learnt = dict[str, Any]
"""Plain data. Under "commits" is a list for each commit, oldest first, that starts with its id. Empty at first."""


class Span(NamedTuple):
    """Some commits, as git's log is told of them."""

    arguments: tuple[str, ...]
    data: bytes = b""

    @classmethod
    def of(cls, ids: list[str]) -> "Span":
        return cls(("--no-walk=unsorted", "--stdin"), id_lines(reversed(ids)))

    def log(self, git: Git, *options: str) -> bytes:
        """The newest first."""
        return git.ask(*LOG, *options, *self.arguments, "--", data=self.data)


class History:
    def __init__(self, git: Git, head: Head, cache: str) -> None:
        self.git, self._head, self._cache = git, head, cache
        self._whole = Span((f"-{MOST_COMMITS}", head.commit))

    @lazy
    def _ids(self) -> list[str]:
        return self.git.ask("rev-list", "--date-order", "--reverse", *self._whole.arguments, "--").decode().split()

    def learn(
        self,
        name: str,
        version: int,
        extend: Callable[[Learnt, Span], Learnt],
        is_valid: Callable[[Learnt], bool] = bool,
    ) -> Learnt:
        """What `extend` makes of all commits. It is given only those that the cache called `name` has not seen."""
        key = f"{version} {self._head.depth}"
        learnt: Learnt = load_cached(self._cache, name, key) or {}
        if not learnt or not is_valid(learnt):
            learnt = extend({}, self._whole)
        elif self._head.commit.startswith(learnt["commits"][-1][0]):
            return learnt
        elif unseen := self._after(learnt):
            learnt = extend(learnt, Span.of(unseen))
        else:
            learnt = load_cached(self._cache, f"{name}-behind", key) or {}
            if not (unseen := self._after(learnt) if learnt and is_valid(learnt) else []):
                learnt, unseen = {}, self._ids
            if older := unseen[:-_BEHIND]:
                learnt = extend(learnt, Span.of(older))
                save_cached(self._cache, f"{name}-behind", key, learnt)
            learnt = extend(learnt, Span.of(unseen[-_BEHIND:]))
        save_cached(self._cache, name, key, learnt)
        return learnt

    def _after(self, learnt: Learnt) -> list[str]:
        """The commits that follow those of `learnt`; none if today's walk does not start with those."""
        seen, today = [commit[0] for commit in learnt["commits"]], [id[:ID_LENGTH] for id in self._ids]
        if len(today) == MOST_COMMITS and today[0] in seen:  # the oldest have dropped out of the walk
            seen = seen[seen.index(today[0]) :]
        return self._ids[len(seen) :] if today[: len(seen)] == seen else []


def commit_of(heading: str) -> list[Any]:
    """The id and time from `%H %at`. A commit may hold anything for a time."""
    id, _, time = heading.strip().partition(" ")
    return [id[:ID_LENGTH], int(time) if time.isdecimal() and len(time) < 12 else 0]


_CACHE, _FORMAT = "git-subjects", 3
_LONGEST_SUBJECT = 100
_PULL_REQUEST = lazy_pattern(r"^Merged? (?:pull request|PR) #?(\d+)|\(#(\d+)\)$")
_MERGE_REQUEST = lazy_pattern(r"(?m)^See merge request \S*!(\d+)")
_BRANCH = lazy_pattern(
    r"^Merge (?:pull request #\d+ from [^/\s]+/(\S+)|branch '([^']+)'(?: into '?(?:main|master|develop)'?)?$)"
)
_TRUNKS = ("main", "master", "develop", "trunk")
_CLOSES = lazy_pattern(r"(?im)(?:^|[.,;(] ?)(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):? (#\d+|[A-Z]+-\d+)(?=[.,;)]|$)")
_ENDS_IN_NUMBER = lazy_pattern(r"[#-]\d+(?=[.,;)\n]|$)")  # a quick test for the lines that _CLOSES may match

Subjects = Learnt
"""`commits` lists the id, time and subject of each, oldest first. `merged`, `closed` and `named` point into it."""


def read_subjects(history: History) -> Subjects:
    def extend(learnt: Learnt, span: Span) -> Learnt:
        known = learnt or {"commits": [], "merged": {}, "closed": {}, "named": {}}
        output = mask_secrets(span.log(history.git, "-z", "--format=%H %at%n%s%n%b").decode(errors="replace"))
        for message in reversed(output.split("\0")[:-1]):
            heading, subject, body = [*message.split("\n", 2), "", ""][:3]
            known["commits"].append([*commit_of(heading), shorten(subject, _LONGEST_SUBJECT)])
            _record(known, subject, body)
        return known

    return history.learn(_CACHE, _FORMAT, extend)


def _record(known: Subjects, subject: str, body: str) -> None:
    number = len(known["commits"]) - 1
    if subject.startswith('Revert "'):
        for name in tickets_in(subject.rpartition('"')[0]):
            known["merged"].pop(name, None)
            known["closed"].pop(name, None)
        subject, body = subject.rpartition('"')[2].strip(), ""
    if pull := _PULL_REQUEST.search(subject) or _MERGE_REQUEST.search(body):
        known["merged"][f"#{int(pull[pull.lastindex or 0])}"] = number
    if (branch := _BRANCH.match(subject)) and (name := branch[1] or branch[2]) not in _TRUNKS:
        known["merged"][name] = number
    known["closed"].update(dict.fromkeys(_closed(f"{subject}\n{body}"), number))
    known["named"].update(dict.fromkeys(map(ticket_name, TICKET.finditer(subject)), number))


def _closed(message: str) -> list[str]:
    starts = dict.fromkeys(message.rfind("\n", 0, found.start()) + 1 for found in _ENDS_IN_NUMBER.finditer(message))
    return [name for start in starts for name in _CLOSES.findall(message[start:].partition("\n")[0])]
