"""A network namespace with nothing in it but loopback."""

import fcntl
import os
import shutil
import socket
import struct
import subprocess
import sys

from clients.install import Unavailable

_UNSHARE = ["unshare", "--map-root-user", "--net"]
_INSIDE = "MEMTEND_ISOLATED"
_SET_FLAGS, _UP_AND_RUNNING = 0x8914, 0x41


def is_isolated():
    return _INSIDE in os.environ and [name for _, name in socket.if_nameindex()] == ["lo"]


def require_namespaces():
    if not shutil.which("unshare"):
        raise Unavailable("the `unshare` program is not installed")
    trial = subprocess.run([*_UNSHARE, "true"], capture_output=True, text=True)
    if trial.returncode:
        raise Unavailable(f"this machine allows no network namespace ({trial.stderr.strip()})")


def isolate():
    """Start this program again inside a new namespace. Once there, bring loopback up and return."""
    if _INSIDE not in os.environ:
        require_namespaces()
        sys.stdout.flush()
        os.execvpe("unshare", [*_UNSHARE, sys.executable, *sys.orig_argv[1:]], {**os.environ, _INSIDE: "1"})
    if not is_isolated():
        raise Unavailable("the namespace has other interfaces than loopback")
    with socket.socket() as handle:
        fcntl.ioctl(handle, _SET_FLAGS, struct.pack("16sH22x", b"lo", _UP_AND_RUNNING))
