"""Made-up secrets of every kind are planted all over the demo, and no command lets 12 characters of one out."""

import json
import random
import re
import string
import zlib
from contextlib import suppress
from itertools import pairwise
from pathlib import Path

import pytest

from hooking import after_read, after_write, told
from memtend_engine.agents.tools import AgentTools
from memtend_engine.disk import cache
from memtend_engine.errors import Refusal
from memtend_engine.model import Role
from memtend_tui.demo.memories import Story
from memtend_tui.demo.write import write_demo

PIECE = 12
MIXED, UPPER, LOWER = string.ascii_letters, string.ascii_uppercase, string.ascii_lowercase
KINDS = (
    ("ghp_{}", MIXED, 36),
    ("sk-ant-{}", MIXED, 40),
    ("AKIA{}", UPPER, 16),
    ("xoxb-{}", MIXED, 30),
    ("Bearer {}", MIXED, 32),
    ("DB_PASSWORD={}", LOWER, 14),
    ("password: {0} or else {0}", MIXED, 16),
    ("api_key=`{}`", MIXED, 28),
    ("postgres://picker:{}@barn.test/crates", MIXED, 15),
    ("mysql -u picker -p{}", MIXED, 14),
)
LISTING = ("list", "dupes", "graph", "ledger", "sections", "sweep --all", "patterns --all", "stores", "log")
READING = (
    "audit --all --strict",
    *(f"audit --strict --format {form}" for form in ("json", "sarif", "markdown")),
    *(
        f"{name}{form}"
        for name in ("sweep --all", "patterns --all", "stores", "log")
        for form in ("", " --format json")
    ),
    *(f"context --harness {name} --full" for name in ("claude-code", "codex", "gemini")),
    *("context --brief", "graph --format dot", "patterns --report --dry-run", "brief", "brief --baseline", "proposals"),
    *("changes --diff", "changes --format json", "dismiss --list", "purge --dry-run"),
)


class Planter:
    def __init__(self, seed):
        self.seed, self.pieces = seed, set()

    def _value(self, chance, letters, length):
        value = "".join(chance.choices(letters, k=length - 2)) + chance.choice("34679") + chance.choice(letters)
        hidden = value[4:] if length >= 20 else value
        self.pieces.update(hidden[n : n + PIECE].lower() for n in range(len(hidden) - PIECE + 1))
        return value

    def secret(self, chance):
        form, letters, length = chance.choice(KINDS)
        return form.format(self._value(chance, letters, length))

    def in_line(self, line):
        """Equal lines get equal secrets, so that repeats stay repeats."""
        chance = random.Random(f"{self.seed} {line}")
        gaps = [match.end() for match in re.finditer(r"[a-z,]{2} (?=\w)", line)]
        if not gaps or chance.random() > 0.4:
            return line
        at = chance.choice(gaps)
        return f"{line[:at]}{self.secret(chance)} {line[at:]}"

    def in_file(self, path, text):
        chance = random.Random(f"{self.seed} {path}")
        if not path.endswith(".md"):
            return text + f"# {self.secret(chance)}\n" * path.endswith(".py")
        text = "\n".join(map(self.in_line, text.split("\n")))
        if chance.random() < 0.1:
            lines = "\n".join(self._value(chance, MIXED, 64) for _ in range(3))
            text += "\n-----BEGIN " + f"PRIVATE KEY-----\n{lines}\n-----END PRIVATE KEY-----\n"
        return text

    def found_in(self, text):
        words = re.findall(rf"[a-z0-9]{{{PIECE},}}", text.lower())
        return self.pieces & {word[n : n + PIECE] for word in set(words) for n in range(len(word) - PIECE + 1)}


@pytest.fixture(params=range(2))
def planter(request, box, monkeypatch):
    planter, told_events = Planter(request.param), Story.all_events
    monkeypatch.setattr(
        Story, "all_events", lambda story: [(d, p, t and planter.in_file(p, t)) for d, p, t in told_events(story)]
    )
    monkeypatch.setattr(cache, "FEWEST_BYTES", 0)
    write_demo(str(box.root))
    box.git("commit", "--allow-empty", "-qm", f"Use {planter.secret(random.Random(request.param))} (#12)")
    return planter


def stored_text(file):
    raw = file.read_bytes()
    with suppress(zlib.error):
        raw = zlib.decompress(raw)
    return raw.decode("latin-1")


def assert_none_kept(box, planter, but=()):
    files = [file for folder in ("cache", "state") for file in (box.home / folder).rglob("*") if file.is_file()]
    assert files
    assert [f.name for f in files if not f.name.endswith(but) and planter.found_in(stored_text(f))] == []


def test_no_command_shows_or_keeps_a_secret(box, planter):
    snapshot = box.snapshot()
    said = {"SessionStart": told(box, "SessionStart")}
    box.memory("late", f"Written with {planter.secret(random.Random(7))} later", planter.secret(random.Random(8)))
    for command in READING:
        ran = box.run(*command.split(), status=None)
        assert ran.status in (0, 1), (command, ran.err)
        said[command] = ran.out + ran.err
    tools = AgentTools(box.workspace())
    for memory in snapshot.with_role(Role.MEMORY)[::4]:
        answers = [tools.read(memory.path), tools.search(memory.stem), tools.check(memory.description or "A fact")]
        said[memory.stem] = after_read(box, memory.path) + after_write(box, memory.path) + json.dumps(answers)
    box.write("late.py", line := f"LATE = 1  # {planter.secret(random.Random(9))}\n")
    late = [memory for memory in box.snapshot().with_role(Role.MEMORY) if memory.stem == "late"]
    quotes = ("LATE = 1", line)
    pins = [{"path": late[0].path, "sentence": "Written", "evidence": {"path": "late.py", "quote": q}} for q in quotes]
    said["pins"] = json.dumps(tools.propose([], pins, [late[0].path]))
    box.write("late.py", "")
    assert box.findings("evidence-changed")
    said["broken pins"] = box.run("audit", "--select", "evidence-changed", status=1).out
    said["Stop"] = told(box, "Stop")
    assert len(box.findings("secret")) > 50
    assert [name for name, text in said.items() if planter.found_in(text)] == []
    # The copies from which a lost file comes back are exact, until they are purged.
    assert_none_kept(box, planter, but=("review-files", "hook-files"))
    box.run("purge")
    assert_none_kept(box, planter)


def changing_commands(snapshot):
    memories = snapshot.with_role(Role.MEMORY)[::9]
    for memory, other in pairwise(memories):
        yield "merge", memory.path, other.path
        yield "supersede", memory.path, other.path
        yield "rename", memory.path, "renamed"
        yield "archive", memory.path
        yield "route", "--move", memory.path, "--case", "project-instruction", "--apply"
    for index in snapshot.with_role(Role.AGENT)[:2]:
        for number in [n for n, line in enumerate(index.lines, 1) if line.startswith("- ")][:3]:
            yield from ((command, f"{index.path}:{number}") for command in ("promote", "elevate", "archive"))
    yield from (("recover",), ("patterns", "--report"), ("fix", "--strict"), ("fix", "--strict", "--unsafe"))


def assert_none_spreads(planter, before, after):
    """A file may hold the secrets that it held. A new one may be a file that was moved."""
    held = {path: planter.found_in(raw.decode()) for path, raw in before.items() if after.get(path) != raw}
    moved = [pieces for path, pieces in held.items() if path not in after]
    for path, raw in after.items():
        if before.get(path) != raw and (found := planter.found_in(raw.decode())):
            assert any(found <= pieces for pieces in ([held[path]] if path in before else moved)), path


def test_no_change_shows_or_spreads_a_secret(box, planter):
    before, done = box.contents(), 0
    for command in changing_commands(box.snapshot()):
        ran = box.run(*command, status=None)
        assert not planter.found_in(ran.out + ran.err), command
        if (after := box.contents()) != before:
            assert_none_spreads(planter, before, after)
            assert not planter.found_in(box.run("undo").out)
            done += 1
    assert done >= 10
    assert_none_kept(box, planter, but=(".data", "review-files", "hook-files"))


def test_no_fix_shows_or_spreads_a_secret(box, planter):
    workspace, before = box.workspace(), box.contents()
    report = workspace.audit(strict=True)
    planned = 0
    for fix in (fix for finding in report.findings for fix in finding.fixes):
        with suppress(Refusal):
            preview = workspace.preview(fix, report.snapshot)
            plan = preview.plan
            assert not planter.found_in(repr((plan.title, plan.notes, preview.diffs(), preview.losses()))), fix.title
            written = {str(Path(c.path).relative_to(box.root)): c.after for c in plan.changes}
            assert_none_spreads(planter, before, {p: raw for p, raw in (before | written).items() if raw is not None})
            planned += 1
    assert planned > 50
