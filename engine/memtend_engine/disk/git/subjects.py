"""What commit messages say was merged and closed. New commits extend the cache."""

import re
from typing import Any

from memtend_engine.disk.git.log import MOST_COMMITS
from memtend_engine.disk.git.run import LOG, Git, Head
from memtend_engine.disk.state.files import load_cached, save_cached
from memtend_engine.text.progress import TICKET, ticket_name, tickets_in
from memtend_engine.text.words import shorten

_CACHE, _FORMAT = "git-subjects", 1
_LONGEST_SUBJECT = 100
_PULL_REQUEST = re.compile(r"^Merged? (?:pull request|PR) #?(\d+)|\(#(\d+)\)$")
_MERGE_REQUEST = re.compile(r"(?m)^See merge request \S*!(\d+)")
_BRANCH = re.compile(
    r"^Merge (?:pull request #\d+ from [^/\s]+/(\S+)|branch '([^']+)'(?: into '?(?:main|master|develop)'?)?$)"
)
_TRUNKS = ("main", "master", "develop", "trunk")
_CLOSES = re.compile(r"(?im)(?:^|[.,;(] ?)(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):? (#\d+|[A-Z]+-\d+)(?=[.,;)]|$)")
_SPRINT = re.compile(r"(?i)\b(sprint|iteration)[ /_-]?(\d{1,3})\b(?!-\d)")

Subjects = dict[str, Any]
"""`commits` lists the id, time and subject of each, oldest first. `merged`, `closed` and `named` point into it."""


def read_subjects(git: Git, head: Head, cache: str) -> Subjects:
    key = f"{_FORMAT} {head.depth}"
    known: Subjects = load_cached(cache, _CACHE, key) or {"head": ""}
    if known["head"] == head.commit:
        return known
    if not git.is_ancestor(known["head"], head.commit):
        known = {"head": "", "commits": [], "merged": {}, "closed": {}, "named": {}}
    span = f"{known['head']}..{head.commit}" if known["head"] else head.commit
    output = git.ask(*LOG, "-z", "--format=%H %at%n%s%n%b", f"-{MOST_COMMITS}", span, "--").decode(errors="replace")
    for message in reversed(output.split("\0")[:-1]):
        heading, subject, body = [*message.split("\n", 2), "", ""][:3]
        id, _, time = heading.partition(" ")
        when = int(time) if time.isdecimal() and len(time) < 12 else 0
        known["commits"].append([id[:12], when, shorten(subject, _LONGEST_SUBJECT)])
        _record(known, subject, body)
    known["head"] = head.commit
    save_cached(cache, _CACHE, key, known)
    return known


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
    known["closed"].update(dict.fromkeys(_CLOSES.findall(f"{subject}\n{body}"), number))
    known["named"].update(dict.fromkeys(map(ticket_name, TICKET.finditer(subject)), number))
    known["named"].update({f"{word.lower()} {int(n)}": number for word, n in _SPRINT.findall(subject)})
