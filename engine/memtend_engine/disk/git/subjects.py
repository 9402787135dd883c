"""What commit messages say was merged and closed."""

from memtend_engine.disk.git.history import History, Learnt, Span, commit_of
from memtend_engine.memo import lazy_pattern
from memtend_engine.text.progress import TICKET, ticket_name, tickets_in
from memtend_engine.text.secrets import mask_secrets
from memtend_engine.text.words import shorten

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
_SPRINT = lazy_pattern(r"(?i)\b(sprint|iteration)[ /_-]?(\d{1,3})\b(?!-\d)")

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
    known["named"].update({f"{word.lower()} {int(n)}": number for word, n in _SPRINT.findall(subject)})


def _closed(message: str) -> list[str]:
    starts = dict.fromkeys(message.rfind("\n", 0, found.start()) + 1 for found in _ENDS_IN_NUMBER.finditer(message))
    return [name for start in starts for name in _CLOSES.findall(message[start:].partition("\n")[0])]
