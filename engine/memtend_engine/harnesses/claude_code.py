import re
import unicodedata

from memtend_engine.formats.words import utf16_length
from memtend_engine.model.harness import Harness
from memtend_engine.model.project import Project
from memtend_engine.model.store import StoreKind

SLUG_LIMIT = 200

HARNESS = Harness(
    "claude-code",
    "Claude Code",
    instructions=(
        "CLAUDE.md",
        ".claude/CLAUDE.md",
        "CLAUDE.local.md",
        ".claude/AGENTS.md",
        ".claude/rules/**/*.md",
    ),
    skills=(".claude/skills/*/SKILL.md",),
    stores=(
        (".claude/memory", StoreKind.FACTS),
        (".claude/auto-memory", StoreKind.FACTS),
        (".claude/agent-memory/*", StoreKind.FACTS),
        (".claude/agent-memory-local/*", StoreKind.FACTS),
    ),
)


def config_folder(project: Project) -> str:
    return project.folder_from("CLAUDE_CONFIG_DIR", ".claude")


def project_slugs(path: str) -> list[str]:
    """The folder names that a project may have. Runtimes disagree on whether an emoji is one dash or two."""
    path = unicodedata.normalize("NFC", path)
    by_unit = re.sub("[^a-zA-Z0-9]", lambda match: "-" * utf16_length(match[0]), path)
    return list(dict.fromkeys([by_unit, re.sub("[^a-zA-Z0-9]", "-", path)]))
