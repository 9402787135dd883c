"""The arguments that commands share."""

import os
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from functools import cached_property

from memtend_engine import Refusal
from memtend_engine.audit import require_known
from memtend_engine.model import Document, Snapshot
from memtend_engine.workspace import Workspace


def open_at(path: str | None, folder: str | None) -> Workspace:
    """`-C` works as git's does: paths that follow are relative to it."""
    if folder and not path and os.path.isfile(folder):
        return Workspace.open(folder)
    return Workspace.open(path, cwd=folder)


class Arguments(Namespace):
    """What was typed, with the workspace and the files that it names."""

    @cached_property
    def workspace(self) -> Workspace:
        return open_at(getattr(self, "path", None), self.folder)

    def document(self, snapshot: Snapshot, typed: str) -> Document:
        """A FILE argument: a path from `-C` or from the shell's folder, or a memory's name."""
        found = snapshot.find(self.workspace.absolute(typed)) or snapshot.find(os.path.abspath(typed))
        return found or self.workspace.find(snapshot, typed)

    def document_and_line(self, snapshot: Snapshot, typed: str) -> tuple[Document, int | None]:
        """A FILE[:LINE] argument."""
        path, _, line = typed.rpartition(":")
        if not path or not line.isdecimal():
            return self.document(snapshot, typed), None
        document = self.document(snapshot, path)
        if not 1 <= int(line) <= len(document.lines):
            raise Refusal(f"{path} has no line {line}")
        return document, int(line)


def add_path(parser: ArgumentParser) -> None:
    parser.add_argument("path", nargs="?", metavar="PATH", help="a project, a memory folder or one file")


def add_format(parser: ArgumentParser, *others: str) -> None:
    parser.add_argument("--format", choices=("text", "json", *others), default="text")


def add_select(parser: ArgumentParser) -> None:
    parser.add_argument("--select", action="append", default=[], metavar="RULE,…", help="only these rules")


def selected_rules(arguments: Namespace) -> list[str]:
    names = [name.strip() for group in arguments.select for name in group.split(",")]
    require_known(names)
    return names


def count(text: str) -> int:
    if not text.isdecimal() or len(text) > 6 or int(text) < 1:
        raise ArgumentTypeError(f"{text!r} is not a whole number from 1 to 999,999")
    return int(text)
