"""The example workspace as data: what was written, and how many days ago."""

from dataclasses import dataclass, field
from datetime import date, timedelta

from memtend_engine.text import Priority, format_entry, new_header, rank

MEMORY = ".claude/memory"


@dataclass
class Story:
    """Each day with events becomes one commit. A text of None deletes the file."""

    root: str
    home: str | None
    today: date
    events: list[tuple[int, str, str | None]] = field(default_factory=list)
    uncommitted: dict[str, str] = field(default_factory=dict)
    home_files: dict[str, str] = field(default_factory=dict)
    """Files elsewhere on the invented machine, from its home folder. `demo --write` leaves them out."""
    _sections: dict[str, list[str]] = field(default_factory=dict)
    _entries: dict[str, list[tuple[int, int, str]]] = field(default_factory=dict)

    def date(self, days_ago: int) -> str:
        return (self.today - timedelta(days_ago)).isoformat()

    def file(self, path: str, text: str | None, days_ago: int = 90) -> None:
        self.events.append((days_ago, path, text))

    def section(self, path: str, text: str) -> None:
        """Add to a file that several chapters share, such as CLAUDE.md."""
        self._sections.setdefault(path, []).append(text.strip("\n") + "\n")

    def index_line(self, line: str, days_ago: int = 20, priority: Priority | None = None, folder: str = MEMORY) -> None:
        self._entries.setdefault(folder, []).append((rank(priority), days_ago, line))

    def memory(
        self,
        name: str,
        kind: str,
        description: str,
        body: str,
        *,
        days_ago: int = 20,
        priority: Priority | None = None,
        hook: str | None = None,
        indexed: bool = True,
        folder: str = MEMORY,
    ) -> None:
        self.file(f"{folder}/{name}.md", f"{new_header(name, description, kind)}\n{body.strip()}\n", days_ago)
        if indexed:
            line = format_entry(name.replace("-", " ").capitalize(), f"{name}.md", hook or description, priority)
            self.index_line(line, days_ago, priority, folder)

    def all_events(self) -> list[tuple[int, str, str | None]]:
        """Oldest first, with the indexes and the shared files put together."""
        shared = {path: list(parts) for path, parts in self._sections.items()}
        for folder, entries in self._entries.items():
            lines = "".join(f"{line}\n" for _, _, line in sorted(entries, key=lambda entry: entry[:2]))
            shared.setdefault(f"{folder}/MEMORY.md", []).insert(0, f"# Memory index\n\n{lines}")
        joined = [(1, path, "\n".join(parts)) for path, parts in shared.items()]
        return sorted([*self.events, *joined], key=lambda event: -event[0])
