"""The app through a real OpenSSH server, started here on loopback with throwaway keys."""

import getpass
import os
import shlex
import shutil
import signal
import socket
import subprocess

import pytest

from support import INDEX, MEMORY
from tmux import MEMTEND, terminal, until

FANS = f"{MEMORY}/frost-fans.md"
PASSED_ON = ("HOME", "CLAUDE_CONFIG_DIR", "XDG_STATE_HOME", "XDG_CACHE_HOME", "PATH", "PYTHONPATH")


@pytest.fixture
def ssh(store, tmp_path):
    """A command that opens the app over SSH. Both ends leave their process id in `tmp_path`."""
    sshd = shutil.which("sshd", path=f"{os.environ['PATH']}:/usr/sbin")
    if not sshd or not shutil.which("ssh"):
        pytest.skip("the OpenSSH server or client is not installed")
    for key in ("host", "user"):
        subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", tmp_path / key], check=True)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    (tmp_path / "known").write_text(f"[127.0.0.1]:{port} {(tmp_path / 'host.pub').read_text()}")
    variables = " ".join(f'"{name}={os.environ[name]}"' for name in PASSED_ON if name in os.environ)
    (tmp_path / "config").write_text(
        f"ListenAddress 127.0.0.1:{port}\nHostKey {tmp_path}/host\nAuthorizedKeysFile {tmp_path}/user.pub\n"
        f"AuthenticationMethods publickey\nDisableForwarding yes\nPermitUserRC no\nStrictModes no\nPidFile none\n"
        f"SetEnv {variables} LANG=C.UTF-8\n"
    )
    check = subprocess.run([sshd, "-t", "-f", tmp_path / "config"], capture_output=True, text=True)
    if "privilege separation" in check.stderr.lower():
        pytest.skip(check.stderr)
    log = tmp_path / "log"
    log.touch()
    server = subprocess.Popen([sshd, "-D", "-f", tmp_path / "config", "-E", log])
    try:
        until(lambda: "Server listening" in log.read_text(), log.read_text)
        client = ["ssh", "-F", "none", "-i", f"{tmp_path}/user", "-p", str(port), f"{getpass.getuser()}@127.0.0.1"]
        for option in (
            "BatchMode=yes",
            "IdentitiesOnly=yes",
            "IdentityAgent=none",
            f"UserKnownHostsFile={tmp_path}/known",
        ):
            client += ["-o", option]
        if subprocess.run([*client, "true"]).returncode and "account is locked" in log.read_text():
            pytest.skip("sshd admits no one to a locked account")
        remote = f"cd {store.root} && echo $$ > {tmp_path}/app.pid && exec {MEMTEND}"
        local = f"echo $$ > {tmp_path}/client.pid; exec {shlex.join([*client, '-t', remote])}"
        yield shlex.join(["sh", "-c", local])
    finally:
        server.terminate()
        server.wait()


def is_running(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True).stdout.strip()
    return bool(state) and not state.startswith("Z")


def apply_the_fix(app, number):
    app.shows("Fix")
    app.press("a")
    if app.shows(f"Applied #{number}", "esc cancel") == "esc cancel":
        app.press("a")
    app.shows(f"Applied #{number}")


def test_a_whole_triage(store, ssh):
    healthy = store.read(INDEX)
    store.append(INDEX, "- [Gone](gone.md) — a file that was deleted\n" + healthy.splitlines(keepends=True)[0])
    store.append(FANS, "See [[wind-machines]].\n")
    with terminal(ssh) as app:
        app.shows("· index-dead-link")
        app.shows("Your call")
        app.press("[")
        apply_the_fix(app, 1)
        app.shows("· link-unwritten")
        app.press("j")
        app.shows("· index-repeat")
        apply_the_fix(app, 2)
        app.shows("· link-unwritten")
        app.press("y")
        until(lambda: "frost-fans.md" in app.tmux("list-buffers"), app.screen)
        app.press("x")
        app.shows("Nothing to mend")
        app.press("u")
        app.shows("· link-unwritten")
        app.tmux("resize-window", "-x", "130", "-y", "40")
        until(lambda: "? help" in app.screen().splitlines()[39][120:], app.screen)
        app.press("q")
        app.shows("EXITED 0")
        app.assert_restored()
    assert store.read(INDEX) == healthy
    assert [finding.rule for finding in store.findings()] == ["link-unwritten"]


def test_a_dropped_connection_loses_no_draft(store, ssh, tmp_path):
    before = store.contents()
    with terminal(ssh) as app:
        app.shows("Nothing to mend")
        app.press("2")
        app.shows("They mix warmer air")
        app.press("e")
        app.shows("^s save")
        app.press("PageDown", "End", "Typed on a train.")
        app.shows("Typed on a train.")
        os.kill(int((tmp_path / "client.pid").read_text()), signal.SIGKILL)
        until(lambda: not is_running(int((tmp_path / "app.pid").read_text())), lambda: "the app outlived its terminal")
    assert store.contents() == before
    with terminal(ssh) as app:
        app.shows("Unsaved draft of frost-fans.md")
        app.press("2")
        app.shows("frost-fans")
        app.press("e")
        app.shows("^s save")
        app.press("C-s")
        app.shows("Applied #1")
    assert "Typed on a train." in store.read(FANS)
    assert store.workspace().drafts.load() == {}
