"""Projects that probe a loader. Each piece of text holds a mark, such as `zq-root`, that can be found in a request."""

import re
from pathlib import Path
from typing import NamedTuple

from clients.install import PINNED


class Layout(NamedTuple):
    """`name` starts with the client's. In a file's text, `{project}` stands for the project's folder."""

    name: str
    files: dict
    folder: str = "."
    trusted: bool | None = True
    settings: dict | None = None
    is_ordered: bool = True

    @property
    def client(self):
        return next(client for client in PINNED if self.name.startswith(client))


def marks_in(text):
    return re.findall(r"zq-([a-z0-9]+)", text)


def marked(*names):
    """Each file holds a mark made of its own name."""
    return {name: f"zq-{re.sub('[^a-z0-9]', '', name.lower().replace('~', 'home'))}\n" for name in names}


def long_text(mark, size):
    return "".join(f"zq-{mark}{n} {'pear ' * 15}\n" for n in range(size // 85))


def skill(name, header=None):
    """Codex sends only a skill's name and path, and the others its description too."""
    header = f"name: {name}\ndescription: zq-{name} is for pruning" if header is None else header
    return f"---\n{header}\n---\nzq-body\n"


def skills_in(*folders):
    return {f"{folder}/s{n}/SKILL.md": skill(f"s{n}") for n, folder in enumerate(folders)}


_SKILL_FOLDERS = skills_in(
    *("skills", ".agents/skills", ".claude/skills", ".codex/skills", ".gemini/skills", ".opencode/skills"),
    *("shed/.agents/skills", "~/.agents/skills", "~/.claude/skills", "~/.codex/skills", "~/.gemini/skills"),
    *("~/.config/opencode/skills", ".agents/skills/group"),
)
_SKILL_HEADERS = {
    f".agents/skills/{name}/SKILL.md": text
    for name, text in {
        "bare": "# Pruning\n\nzq-body\n",
        "bom": "\ufeff" + skill("bom"),
        "colon": skill("colon", "name: colon\ndescription: zq-colon Use it for: pruning"),
        "long": skill("long", f"name: long\ndescription: zq-long {'pear ' * 300}"),
        "open": "---\nname: open\ndescription: zq-open is for pruning\n\nzq-body\n",
        "torn": skill("torn", "name: torn\ndescription: zq-torn is for pruning\ntags:\n\t- [a"),
        "late": "\n" + skill("late"),
        "nameless": skill("nameless", "description: zq-nameless is for pruning"),
        "silent": skill("silent", "name: silent"),
        "sound": skill("sound"),
    }.items()
}


def _named_by_mark(files):
    """For Codex, the marks go into the names."""

    def renamed(text):
        return re.sub(r"(?m)^name: ", "name: zq-", text)

    return {name.replace("nameless/", "zq-nameless/"): renamed(text) for name, text in files.items()}


_IMPORTS = {
    **marked("a.md", "b.md", "c.md", "d.md", "e.md", "f.md", "7.md", "~/work/g.md", "~/h.md", "docs/i.txt"),
    "GEMINI.md": "zq-top\n@a.md\n@b.md; (@c.md) `@d.md`\n~~~\n@e.md\n~~~\n<!-- @f.md -->\n"
    "@7.md @../g.md @~/h.md @{project}/docs/i.txt\n",
}
_CHAIN = {"GEMINI.md": "@n1.md\n", **{f"n{n}.md": f"zq-hop{n}\n@n{n + 1}.md\n" for n in range(1, 8)}}

LAYOUTS = [
    Layout(
        "codex-folders",
        marked("~/.codex/AGENTS.md", "~/work/AGENTS.md", "AGENTS.md", "CLAUDE.md", "shed/AGENTS.md")
        | marked("shed/AGENTS.override.md", "shed/loft/AGENTS.md"),
        folder="shed",
    ),
    Layout(
        "codex-blank-overrides",
        {**marked("~/.codex/AGENTS.md", "AGENTS.md"), "~/.codex/AGENTS.override.md": "", "AGENTS.override.md": " \n"},
    ),
    Layout(
        "codex-shared-room",
        {"AGENTS.md": long_text("top", 30_000), "shed/AGENTS.md": long_text("shed", 9_000)},
        folder="shed",
    ),
    *(
        Layout(
            f"codex-project-settings-{verdict}",
            {
                **marked("~/.codex/AGENTS.md", "RULES.md"),
                "shed/AGENTS.md": long_text("shed", 3_000),
                ".codex/config.toml": 'project_doc_fallback_filenames = ["RULES.md"]\nproject_doc_max_bytes = 1_000\n'
                'developer_instructions = """\nzq-developer\n"""\n',
            },
            folder="shed",
            trusted=trusted,
        )
        for verdict, trusted in (("trusted", True), ("unmarked", None), ("untrusted", False))
    ),
    Layout(
        "codex-root-above-git",
        {**marked("~/work/AGENTS.md", "AGENTS.md"), "~/work/.top": ""},
        settings={"project_root_markers": [".top"]},
    ),
    Layout(
        "codex-memories",
        {**marked("AGENTS.md"), "~/.codex/memories/memory_summary.md": "v1\n" + long_text("m", 14_000)},
        settings={"features.memories": True},
    ),
    Layout(
        "codex-memories-unused",
        marked("AGENTS.md", "~/.codex/memories/memory_summary.md"),
        settings={"features.memories": True, "memories.use_memories": False},
    ),
    Layout(
        "codex-encodings",
        {"shed/AGENTS.md": "\ufeffzq-bom\n"},
        folder="shed",
    ),
    Layout("codex-skill-folders", _named_by_mark(_SKILL_FOLDERS) | marked("AGENTS.md"), folder="shed"),
    Layout("codex-skill-headers", _named_by_mark(_SKILL_HEADERS)),
    Layout(
        "gemini-folders",
        marked("~/.gemini/GEMINI.md", "~/work/GEMINI.md", "GEMINI.md", "AGENTS.md", "shed/GEMINI.md")
        | marked("shed/loft/GEMINI.md"),
        folder="shed",
    ),
    Layout("gemini-connected", {**marked("AGENTS.md"), "GEMINI.md": "@AGENTS.md\n"}),
    Layout("gemini-imports", _IMPORTS),
    Layout("gemini-import-depth", _CHAIN),
    Layout(
        "gemini-more-names",
        {
            **marked("~/.gemini/GEMINI.md", "~/.gemini/RULES.md", "RULES.md", "CLAUDE.md", "AGENTS.md"),
            "GEMINI.md": "zq-own\n@RULES.md\n",
            ".gemini/settings.json": '{/* ours */ "context": {"fileName": ["RULES.md", "AGENTS.md"]}} // end',
        },
        settings={"context": {"fileName": "CLAUDE.md"}},
    ),
    Layout(
        "gemini-linked-file",
        {**marked("AGENTS.md"), "GEMINI.md": Path("AGENTS.md")},
        settings={"context": {"fileName": "AGENTS.md"}},
    ),
    Layout(
        "gemini-own-memory",
        {
            **marked("~/.gemini/GEMINI.md", "GEMINI.md", "~/.gemini/tmp/orchard/memory/fact.md"),
            "~/.gemini/projects.json": '{"projects": {"{project}": "orchard"}}',
            "~/.gemini/tmp/orchard/.project_root": "{project}",
            "~/.gemini/tmp/orchard/memory/MEMORY.md": long_text("m", 28_000),
        },
    ),
    Layout("gemini-skill-folders", _SKILL_FOLDERS | marked("GEMINI.md", "~/.gemini/GEMINI.md")),
    # It lists one folder's skills in whatever order the file system gives them.
    Layout("gemini-skill-headers", _SKILL_HEADERS, is_ordered=False),
    Layout(
        "opencode-folders",
        marked("~/.config/opencode/AGENTS.md", "~/.claude/CLAUDE.md", "~/work/AGENTS.md", "AGENTS.md")
        | marked("shed/CLAUDE.md", "shed/loft/AGENTS.md", "shed/loft/box/AGENTS.md"),
        folder="shed/loft",
    ),
    Layout(
        "opencode-other-names",
        {**marked("~/.claude/CLAUDE.md", "CONTEXT.md", "a.md", ".claude/CLAUDE.md"), "CLAUDE.md": "zq-top\n@a.md\n"},
    ),
    Layout(
        "opencode-listed-files",
        {
            **marked("AGENTS.md", "~/mine.md", "docs/deep/a.md", "docs/b.txt", ".claude/CLAUDE.md", "c.md"),
            "opencode.jsonc": '{"instructions": ["docs/**/*.md", "AGENTS.md", ".claude/CLAUDE.md",], // ours\n}',
            ".opencode/opencode.json": '{"instructions": ["c.md"]}',
        },
        settings={"instructions": ["~/mine.md"]},
    ),
    Layout("opencode-skill-folders", _SKILL_FOLDERS | marked("AGENTS.md"), folder="shed"),
    Layout("opencode-skill-headers", _SKILL_HEADERS),
]
