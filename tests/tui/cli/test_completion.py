"""Each real shell is given the script, a line and a Tab."""

import os
import pty
import select
import shutil
import subprocess

import pytest

SHELLS = {
    "bash": (["--norc", "-i"], "source {}"),
    "zsh": (["-f", "-i"], "autoload -U compinit; compinit -uD; source {}"),
}
LINES = {
    "aud": "audit",
    "-C . redo --dr": "-C . redo --dry-run",
    "audit --format sar": "audit --format sarif",
    "fix --select index-ov": "fix --select index-overflow",
    "completion fi": "completion fish",
    "delete pea": "delete pears.md",
}


def in_fish(script):
    def complete(line):
        offered = subprocess.check_output(["fish", "-N", "-c", f"source {script}; complete -C 'memtend {line}'"])
        return " ".join([*line.split()[:-1], offered.decode().split()[0]])

    return [complete(line) for line in LINES]


def at_a_prompt(shell, script):
    options, load = SHELLS[shell]
    near, far = pty.openpty()
    environment = {**os.environ, "TERM": "xterm", "PS1": "ready> "}
    process = subprocess.Popen(
        [shell, *options], stdin=far, stdout=far, stderr=far, env=environment, start_new_session=True
    )
    try:
        for line in [
            'memtend() { echo "$*" >> completed; }',
            load.format(script),
            *(f"memtend {line}\t" for line in LINES),
            "exit",
        ]:
            shown = b""
            while b"ready> " not in shown:
                assert select.select([near], [], [], 30)[0], shown
                shown += os.read(near, 4096)
            os.write(near, f"{line}\n".encode())
        process.wait(30)
    finally:
        process.kill()
        os.close(near)
        os.close(far)
    with open("completed") as file:
        return file.read().splitlines()


@pytest.mark.parametrize("shell", ["bash", "zsh", "fish"])
def test_commands_options_choices_rules_and_files_complete(box, shell):
    if not shutil.which(shell):
        pytest.skip(f"{shell} is not installed")
    box.write("pears.md", "")
    script = box.write("script", box.run("completion", shell).out)
    assert (in_fish(script) if shell == "fish" else at_a_prompt(shell, script)) == list(LINES.values())
