"""Imports, a scoped rule, and the rest of the invented machine."""

import json
from pathlib import Path

from memtend_engine.harnesses import project_slugs
from memtend_engine.text import format_entry, new_header
from memtend_engine.workspace import Workspace
from memtend_tui.demo.story import MEMORY, Story

_SMALL_COMMITS = (
    "small-commits",
    "feedback",
    "Keep each commit to one change, with the reason in its body",
    "A mixed commit could not be reverted cleanly.",
)
_OTHERS = {
    "tidetable": (
        _SMALL_COMMITS,
        ("chart-datum", "reference", "Heights are measured from chart datum", "The harbour gauge uses another zero."),
    ),
    "berth-planner": (
        _SMALL_COMMITS,
        ("ramp-width", "reference", "The north ramp takes one lane of lorries", "Coaches must use the south ramp."),
    ),
    "tide-table": (
        ("spring-tides", "reference", "Spring tides lag the moon by two days here", "The estuary delays the peak."),
        (
            "gauge-gaps",
            "reference",
            "The gauge feed skips an hour at the clock change",
            "Fill the gap from the forecast.",
        ),
    ),
}
_MOVED = "tide-table"
_HERMES = ("The office printer only answers on the wired network.", "Weekly summaries go out on Friday afternoon.")


def tell(story: Story) -> None:
    story.file(
        "docs/wording.md", "# Wording\n\nPassengers read “sailing”, never “trip”. Times are local to the port.\n"
    )
    story.file(".claude/rules/copy.md", "# Passenger copy\n\nFollow @../../docs/wording.md and @../../docs/tone.md.\n")
    story.file(".claude/rules/templates.md", '---\npaths: ["**/*.html"]\n---\nEvery form field has a visible label.\n')
    if story.home:
        for name, memories in _OTHERS.items():
            _other_project(story, name, memories)
        story.home_files[".hermes/memories/MEMORY.md"] = "\n§\n".join(_HERMES)
        _sessions(story)
        settings = {"autoMemoryDirectory": f"{story.root}/{MEMORY}"}
        story.uncommitted[".claude/settings.local.json"] = json.dumps(settings) + "\n"


def after(root: str, environment: dict[str, str]) -> None:
    """A review, and then an agent that deletes one memory and writes another."""
    index = Path(root, MEMORY, "MEMORY.md")
    before = index.read_text(encoding="utf-8")

    def write(stem: str, description: str, body: str) -> Path:
        file = index.with_name(f"{stem}.md")
        file.write_text(f"{new_header(stem, description, 'reference')}\n{body}\n", encoding="utf-8")
        entry = format_entry(stem.replace("-", " ").capitalize(), file.name, description)
        index.write_text(f"{before}{entry}\n", encoding="utf-8")
        return file

    lost = write("lost-property", "Lost property is kept for ninety days", "The harbour office holds it, not the ship.")
    workspace = Workspace.open(cwd=root, environment=environment)
    workspace.mark_reviewed(workspace.scan())
    lost.unlink()
    write("dog-deck", "Dogs travel on the aft deck only", "Guide dogs may go anywhere on board.")


def _folder(root: str) -> str:
    return f".claude/projects/{project_slugs(root)[0]}"


def _other_project(story: Story, name: str, memories: tuple[tuple[str, str, str, str], ...]) -> None:
    root = f"{story.home}/{'old' if name == _MOVED else 'code'}/{name}"
    files, folder = story.home_files, _folder(root)
    if name != _MOVED:
        files[f"code/{name}/README.md"] = f"# {name}\n"
    files[f"{folder}/first.jsonl"] = json.dumps({"type": "user", "cwd": root}) + "\n"
    entries = [format_entry(stem.replace("-", " ").capitalize(), f"{stem}.md", hook) for stem, _, hook, _ in memories]
    files[f"{folder}/memory/MEMORY.md"] = "\n".join(entries) + "\n"
    for stem, kind, description, body in memories:
        files[f"{folder}/memory/{stem}.md"] = f"{new_header(stem, description, kind)}\n{body}\n"


def _sessions(story: Story) -> None:
    memories = [path for _, path, text in story.events if text and path.startswith(f"{MEMORY}/")]
    for number in range(1, 4):
        calls = [{"type": "tool_use", "name": "Read", "input": {"file_path": path}} for path in memories[:number]]
        record = {"type": "assistant", "cwd": story.root, "message": {"content": calls}}
        story.home_files[f"{_folder(story.root)}/session-{number}.jsonl"] = json.dumps(record) + "\n"
