"""The file and folder names that harnesses give a meaning to, from a project's root."""

CLAUDE_MD, AGENTS_MD, GEMINI_MD = "CLAUDE.md", "AGENTS.md", "GEMINI.md"
CLAUDE_LOCAL, AGENTS_OVERRIDE = "CLAUDE.local.md", "AGENTS.override.md"
CLAUDE_FILES = (CLAUDE_MD, ".claude/CLAUDE.md")
AGENTS_FILES = (AGENTS_MD, ".claude/AGENTS.md")
QWEN_MD = "QWEN.md"
COPILOT_FILE = ".github/copilot-instructions.md"
USER_MD, SOUL_MD, IDENTITY_MD = "USER.md", "SOUL.md", "IDENTITY.md"

RULES_FOLDER, SKILLS_FOLDER, MEMORY_FOLDER = ".claude/rules", ".claude/skills", ".claude/memory"
CLAUDE_FOLDER, AGENTS_FOLDER, COMMANDS_FOLDER = ".claude", ".claude/agents", ".claude/commands"
SHARED_SKILLS, SKILL_MD = ".agents/skills", "SKILL.md"
SUBAGENT_FOLDERS = ("agent-memory", "agent-memory-local")
HARNESS_FOLDERS = (".claude", ".agents", ".serena", ".cursor", ".aiox-core")
MEMORY_FOLDER_NAMES = ("memory", ".memory", "memories", ".memories", "auto-memory", "memory-bank")
