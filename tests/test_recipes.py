"""The commands and configuration that the docs tell a reader to type."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from memtend_tui.cli.registry import command_parser
from memtend_tui.demo.write import write_demo
from support import INDEX, Box

TOP = Path(__file__).parents[1]
# These need an agent, a file of the reader's own, or a name in capitals filled in. The commands' own tests run them.
NEEDS_THE_READER = re.compile(r"memtend (?:tidy|accept|rehome|archive|graph [a-z])|\s(?:ID|KEEP|FILE|TEXT)\b|\.md:\d")


def blocks(page, language):
    return re.findall(rf"(?s)```(?:{language})\n(.*?)```", (TOP / "docs" / page).read_text(encoding="utf-8"))


def recipes(page):
    lines = (line.removeprefix("$ ") for block in blocks(page, "sh|console") for line in block.splitlines())
    return [line for line in lines if re.search(r"(?:^|[( ])memtend [a-z]", line.partition(" # ")[0])]


@pytest.fixture
def shell(box, tmp_path, monkeypatch):
    """Runs a line in bash, where `ssh box` is this machine and no agent can be started."""
    stand_ins = tmp_path / "bin"
    stand_ins.mkdir()
    scripts = {"ssh": 'shift; exec "$@"', "dot": "cat", "memtend": f'exec "{sys.executable}" -m memtend_tui "$@"'}
    for name, script in (scripts | dict.fromkeys(("claude", "codex", "gemini"), "exit 9")).items():
        (stand_ins / name).write_text(f"#!/bin/sh\n{script}\n")
        (stand_ins / name).chmod(0o755)
    monkeypatch.setenv("PATH", f"{stand_ins}:{os.environ['PATH']}")

    def run(line):
        program = ["fish", "-c"] if line.endswith("| source") else ["bash", "-o", "pipefail", "-c"]
        if not shutil.which(program[0]):
            pytest.skip(f"{program[0]} is not installed")
        return subprocess.run([*program, line], stdin=subprocess.DEVNULL, capture_output=True, text=True)

    return run


@pytest.mark.parametrize("page", [page.name for page in sorted((TOP / "docs").glob("*.md")) if recipes(page.name)])
def test_each_command_in_the_docs_runs_on_the_demo(box, shell, page):
    write_demo(str(box.root), str(box.home))
    for line in recipes(page):
        if NEEDS_THE_READER.search(line.partition(" # ")[0]):
            _, name, *arguments = shlex.split(re.sub(r"[\[\]]", "", line), comments=True)
            command_parser(name).parse_args(arguments)
            continue
        if "--id " in line:
            line = re.sub(r"--id \w+", f"--id {next(f.id for f in box.findings() if f.fixes[1:])}", line)
        ran = shell(line)
        assert ran.returncode in ((0, 1) if " audit" in line else (0,)), f"{line}\n{ran.stderr}"


@pytest.fixture
def known(store):
    """A repository with one finding, which its baseline knows."""
    store.append(INDEX, "- [Gone](gone.md) — no such file\n")
    store.commit()
    store.run("audit", "--write-baseline", "memtend-baseline.json")
    store.commit()
    return store


def test_the_workflow_makes_the_sarif_that_it_uploads_and_fails_only_on_what_is_new(known, shell):
    [job] = yaml.safe_load(blocks("hooks.md", "yaml")[1])["jobs"].values()
    commands = [step["run"] for step in job["steps"] if step.get("run", "").startswith("memtend")]
    [uploaded] = [step["with"]["sarif_file"] for step in job["steps"] if "upload-sarif" in step.get("uses", "")]
    assert [shell(command).returncode for command in commands] == [0, 0]
    known.append(INDEX, "- [Lost](lost.md) — none either\n")
    assert [shell(command).returncode for command in commands] == [0, 1]
    results = json.loads(known.read(uploaded))["runs"][0]["results"]
    assert [result["ruleId"] for result in results] == ["index-dead-link"] * 2


def test_pre_commit_installs_memtend_and_stops_only_a_commit_with_a_new_finding(known, tmp_path):
    """Like a user's first commit, this installs memtend's dependencies from the package index."""
    ours = Box(known.home, tmp_path / "memtend")
    for name in ("engine", "tui"):
        shutil.copytree(TOP / name, ours.root / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", ".pre-commit-hooks.yaml"):
        shutil.copy(TOP / name, ours.root)
    ours.commit()
    config = blocks("hooks.md", "yaml")[0].replace("MEMTEND_REPOSITORY", str(ours.root))
    known.write(
        ".pre-commit-config.yaml", config.replace("MEMTEND_COMMIT", f'"{ours.git("rev-parse", "HEAD").strip()}"')
    )
    subprocess.run([sys.executable, "-m", "pre_commit", "install"], check=True)
    private = known.snapshot().searched[0]
    known.append(f"{private}/MEMORY.md", "- [Mine](mine.md) — a dead line in private memory\n")
    known.commit()
    known.append(INDEX, "- [Lost](lost.md) — none either\n")
    with pytest.raises(subprocess.CalledProcessError):
        known.commit()
    ran = subprocess.run([sys.executable, "-m", "pre_commit", "run"], capture_output=True, text=True)
    assert "lost.md" in ran.stdout and "gone.md" not in ran.stdout
