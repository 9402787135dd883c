"""Compares two builds on real projects, by their findings, ids and fixes.

    python tests/bench/compare.py OLD NEW PROJECT…

OLD and NEW are each a checkout with a `.venv`, or a folder of results that `--keep` has saved. The projects are only
read. Each build works through the documented API with an empty home folder, so nothing is cached. The exit status is 1
if they differ.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from hashlib import blake2b
from pathlib import Path

PLANNED_PER_RULE = 5


def observe(root):
    """Runs in the build under test."""
    from memtend_engine import Refusal, Workspace

    def effect(fix):
        try:
            changes = fix.plan(report.snapshot).changes
        except Refusal as refusal:
            return f"refused: {refusal}"
        written = sorted((change.path, change.after) for change in changes if change.path.startswith(root))
        return blake2b(repr(written).encode(), digest_size=4).hexdigest()

    workspace = Workspace.open(root)
    default = {finding.id for finding in workspace.audit().findings}
    seconds, report = time.process_time(), workspace.audit(strict=True)
    rows, planned = {}, {}
    for finding in sorted(report.findings, key=lambda finding: finding.id):
        planned[finding.rule] = planned.get(finding.rule, 0) + 1
        fixes = [[fix.kind, fix.safe, fix.recommended, fix.title] for fix in finding.fixes]
        rows[finding.id] = {
            "rule": finding.rule,
            "level": finding.severity if finding.id in default else "strict",
            "place": f"{os.path.relpath(finding.path, root)}:{finding.line}",
            "message": finding.message,
            "proof": finding.proof,
            "fixes": fixes,
        }
        if planned[finding.rule] <= PLANNED_PER_RULE:
            rows[finding.id]["writes"] = [effect(fix) for fix in finding.fixes]
    print(json.dumps({"seconds": seconds, "findings": rows}))


def results(build, project):
    if (saved := build / f"{project.name}.json").exists():
        return json.loads(saved.read_text())
    with tempfile.TemporaryDirectory() as home:
        command = [build / ".venv/bin/python", __file__, "--observe", project]
        environment = {"PATH": os.environ["PATH"], "HOME": home, "LANG": "C.UTF-8"}
        return json.loads(subprocess.check_output(command, env=environment, cwd=home))


def differences(old, new):
    def line(sign, key, row):
        return f"{sign} {row['level']} {row['rule']} {key} {row['place']} {row['message']}"

    for key in sorted(old.keys() | new.keys(), key=lambda key: (old.get(key) or new[key])["rule"]):
        if key not in new or key not in old:
            yield line("-", key, old[key]) if key in old else line("+", key, new[key])
        elif changed := [field for field in old[key] if old[key][field] != new[key].get(field, old[key][field])]:
            yield line("~", key, old[key]) + "".join(f"\n    {f}: {old[key][f]} → {new[key][f]}" for f in changed)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("old", type=Path)
    parser.add_argument("new", type=Path)
    parser.add_argument("projects", type=Path, nargs="+")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="save the new build's results there")
    arguments = parser.parse_args()
    count = 0
    for project in map(Path.resolve, arguments.projects):
        new = results(arguments.new.resolve(), project)
        if arguments.keep:
            arguments.keep.mkdir(parents=True, exist_ok=True)
            (arguments.keep / f"{project.name}.json").write_text(json.dumps(new))
        old = results(arguments.old.resolve(), project)
        lines = [*differences(old["findings"], new["findings"])]
        times = f"{old['seconds']:.2f} s → {new['seconds']:.2f} s"
        print(
            f"== {project.name}: {len(lines)} of {len(old['findings'])} differ; {times}", *lines, sep="\n", flush=True
        )
        count += len(lines)
    return bool(count)


if __name__ == "__main__":
    sys.exit(observe(sys.argv[2]) if sys.argv[1:2] == ["--observe"] else main())
