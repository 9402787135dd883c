"""Layouts for Claude Code. In a file's name, `{auto}` stands for the project's auto memory."""

from pathlib import Path

from clients.layouts import Layout, long_text, marked, skill

SHARED, LOCAL = ".claude/settings.json", ".claude/settings.local.json"
NO_MEMORY = '{"autoMemoryEnabled": false}'
COMMITTED = ".claude/memory/MEMORY.md"


def layout(name, files, **options):
    return Layout(f"claude-code-{name}", files, **options)


def importing(*paragraphs):
    """Each paragraph's `{}` becomes the name of a file of its own."""
    text = "\n\n".join(paragraph.format(f"n{n}.md") for n, paragraph in enumerate(paragraphs))
    return {"CLAUDE.md": f"zq-top\n\n{text}\n", **marked(*(f"n{n}.md" for n in range(len(paragraphs))))}


def importing_names(*names):
    text = "\n\n".join("@" + name.replace(" ", "\\ ") for name in names)
    return {"CLAUDE.md": text, **{name: f"zq-file{n}\n" for n, name in enumerate(names)}}


def index(lines, filling):
    # Claude Code quotes the start of the first line that it cuts, so the mark goes last.
    return "".join(f"- {filling} zq-line{n}\n" for n in range(lines))


_SCOPES = {
    "quoted": 'paths: ["trees/**", "*.py"]',
    "star": "paths: **/*.py",
    "braces": "paths: {trees,shed}/*.py",
    "tab": "paths:\n\t- trees/**\n\t- shed/**",
    "colon": "description: Trees: how to prune\npaths: trees/**",
    "files": "paths: '**/*'",
    "all": "paths: '**'",
    "none": "paths:",
    "bracket": "paths: [*.py]",
    "alias": "paths:\n- *.py",
    "torn": "title: 'Trees\npaths: trees/**",
    "cursor": "globs: trees/**",
}
_DESCRIPTIONS = {
    "colon": "Pruning: zq-colon",
    "tick": "`saw` zq-tick",
    "at": "@pickers zq-at",
    "hash": "zq-hash in row #4 zq-cut",
    "saved": "zq-saved: in row #4 zq-kept",
    "quote": '"Bramley" zq-quote',
    "apostrophe": "'it's zq-apostrophe'",
    "ending": "zq-ending as follows:",
    "dash": "- zq-dash",
    "wrapped": "zq-wrapped\n  then: more",
    "neighbour": 'zq-neighbour\ntitle: "Bramley" trees',
}
_WORKTREE = {
    ".claude/worktrees/graft/.git": "gitdir: {project}/.git/worktrees/graft\n",
    ".git/worktrees/graft/gitdir": "{project}/.claude/worktrees/graft/.git\n",
    ".git/worktrees/graft/commondir": "../..\n",
    ".git/worktrees/graft/HEAD": "ref: refs/heads/graft\n",
}
_BESIDE_AGENTS = {
    "own": "zq-own\n",
    "empty": "",
    "comment": "<!-- The rules are in AGENTS.md -->\n",
    "sentence": "Follow @AGENTS.md.\n",
    "emphasis": "Follow *@AGENTS.md*.\n",
    "link": Path("AGENTS.md"),
}
_MEMORY = marked("CLAUDE.md", "{auto}/MEMORY.md", COMMITTED)

CLAUDE_LAYOUTS = [
    layout(
        "folders",
        marked("~/.claude/CLAUDE.md", "~/.claude/rules/mine.md", "~/work/CLAUDE.md", "CLAUDE.md", "CLAUDE.local.md")
        | marked(".claude/CLAUDE.md", ".claude/rules/deep/saws.md", "shed/CLAUDE.md", "shed/loft/CLAUDE.md")
        | marked("{auto}/MEMORY.md", "Claude.md", ".claude/rules/cursor.mdc", "shed/AGENTS.md"),
        folder="shed",
    ),
    layout("agents-alone", marked("AGENTS.md", ".claude/AGENTS.md", ".claude/rules/saws.md", "shed/AGENTS.md")),
    *(layout(f"agents-{name}", {**marked("AGENTS.md"), "CLAUDE.md": own}) for name, own in _BESIDE_AGENTS.items()),
    layout("agents-local", marked("AGENTS.md", "CLAUDE.local.md")),
    layout("agents-excluded", marked("AGENTS.md", "CLAUDE.md"), settings={"claudeMdExcludes": ["**/orchard/CL*.md"]}),
    layout(
        "agents-too",
        marked("AGENTS.md", "CLAUDE.md"),
        settings={"pluginConfigs": {"agents-md@builtin": {"options": {"instructionFiles": "claude-md-and-agents-md"}}}},
    ),
    layout(
        "scoped-import", {".claude/rules/a.md": "---\npaths: trees/**\n---\nzq-rule\n\n@../../n.md\n", **marked("n.md")}
    ),
    layout("import-ends", importing(*(f"Read @{{}}{end}" for end in (*".,:;)?!。— ", "'s rules", "#saws", "<br>")))),
    layout(
        "import-markup", importing("**@{}**", "_@{}_", "**Saws:**@{}", "[@{}](x)", "**Read @{}**", "(@{} )", "a@{}")
    ),
    layout(
        "import-blocks",
        importing("    @{}", "~~~\n@{}\n~~~", "<details>\n@{}\n</details>", "<rules>\n\n@{}\n\n</rules>", "## @{}")
        | {
            "CLAUDE.local.md": "Run `cat @n0.md now`.\n\n* Run `cat @n1.md now`\n* `@n2.md`\n    * @l.md",
            **marked("l.md"),
        },
    ),
    layout(
        "import-names",
        importing_names("a.mdc", "b.mdx", "c.markdown", "d.jsonc", "e.example", "f.png", "g.toml", "Makefile")
        | {"CLAUDE.local.md": "@果园.md\n\n@./果树.md\n\n@pear\\ tree.md\n\n@__main__.py\n\n@7.md\n"}
        | {"果园.md": "zq-bare", "果树.md": "zq-dotted", **marked("pear tree.md", "__main__.py", "7.md")},
    ),
    layout(
        "import-depth", {"CLAUDE.md": "@n1.md\n", **{f"n{n}.md": f"zq-hop{n}\n@n{n + 1}.md\n" for n in range(1, 7)}}
    ),
    layout(
        "import-outside",
        {"CLAUDE.md": "@a.md\n@shed/b.md\n@~/c.md\n", "~/.claude/CLAUDE.md": "@~/d.md\n"}
        | marked("a.md", "shed/b.md", "~/c.md", "~/d.md"),
        folder="shed",
    ),
    layout(
        "import-from-a-link",
        {"CLAUDE.md": Path("shed/rules.md"), "shed/rules.md": "@saws.md\n", **marked("saws.md", "shed/saws.md")},
    ),
    layout(
        "comments",
        {"CLAUDE.md": "zq-top <!-- zq-inline -->\n\n <!-- zq-indented -->\n\n<!-- zq-a --> zq-between <!-- zq-b -->\n"}
        | {"CLAUDE.local.md": "---\nowner: zq-header\n---\n* Saws\n  <!-- zq-item -->\n\n<!--\nzq-long\n-->\n"},
    ),
    # It reads a folder's rules in whatever order the file system gives them.
    layout(
        "rule-headers",
        {f".claude/rules/{name}.md": f"---\n{header}\n---\nzq-{name}\n" for name, header in _SCOPES.items()}
        | {".claude/rules/bom.md": "\ufeff---\npaths: trees/**\n---\nzq-bom\n"},
        is_ordered=False,
    ),
    layout(
        "skill-headers",
        {f".claude/skills/{n}/SKILL.md": skill(n, f"name: {n}\ndescription: {d}") for n, d in _DESCRIPTIONS.items()}
        | {".claude/skills/bom/SKILL.md": "\ufeff" + skill("bom")}
        | {".claude/skills/windows/SKILL.md": skill("windows", "description: Use: zq-windows").replace("\n", "\r\n")},
    ),
    layout(
        "descriptions",
        {f"{top}.claude/skills/s{n}/SKILL.md": skill(f"s{n}") for n, top in enumerate(("", "~/"))}
        | {f"{top}.claude/commands/c{n}.md": skill(f"c{n}") for n, top in enumerate(("", "~/"))}
        | {f"{top}.claude/agents/a{n}.md": skill(f"a{n}") for n, top in enumerate(("", "~/"))}
        | {".agents/skills/other/SKILL.md": skill("other"), **_MEMORY},
    ),
    layout("memory-imported", {"CLAUDE.md": f"@{COMMITTED}\n", COMMITTED: index(230, "pear")}),
    layout("memory-linked", {"{auto}": Path("../../../work/orchard/.claude/memory"), **marked(COMMITTED)}),
    layout("memory-chosen", {**_MEMORY, SHARED: '{"autoMemoryDirectory": "{project}/.claude/memory"}'}),
    layout("memory-chosen-relative", {**_MEMORY, LOCAL: '{"autoMemoryDirectory": ".claude/memory"}'}),
    layout("memory-off", {**_MEMORY, SHARED: NO_MEMORY}),
    layout("memory-without-index", {"{auto}/archive/saws.md": skill("saws")}),
    layout("memory-empty-index", {"{auto}/MEMORY.md": "", "{auto}/saws.md": skill("saws"), **marked("CLAUDE.md")}),
    layout("index-lines", {"{auto}/MEMORY.md": "<!-- Kept by hand -->\n\n" + index(215, "pear " * 20)}),
    layout("index-units", {"{auto}/MEMORY.md": index(150, "梨🍐" * 70)}),
    layout("long-instructions", {"CLAUDE.md": long_text("top", 60_000)}),
    *(
        layout(f"subfolder-{name}-settings", {**_MEMORY, path: NO_MEMORY, "shed/saw.txt": ""}, folder="shed")
        for name, path in (("shared", SHARED), ("local", LOCAL), ("own", f"shed/{SHARED}"))
    ),
    layout(
        "worktree",
        _WORKTREE | _MEMORY | marked("CLAUDE.local.md", ".claude/rules/saws.md", ".claude/worktrees/graft/CLAUDE.md"),
        folder=".claude/worktrees/graft",
    ),
]
