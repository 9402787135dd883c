"""Every key, once. The bindings, footer, help, palette and manual all come from here."""

from typing import NamedTuple


class Key(NamedTuple):
    """`action` is a `do_<action>` method of the view, or else a function that `app/shell.py` names."""

    action: str
    keys: tuple[str, ...]
    title: str
    where: str = ""
    """Said when the key is pressed where it does not apply."""


VIEWS = {
    "triage": "Triage",
    "index": "Index",
    "dupes": "Dupes",
    "graph": "Graph",
    "route": "Route",
    "load": "Load",
    "lifecycle": "Agents",
    "ledger": "Ledger",
}

OPTIONAL_VIEWS = frozenset({"lifecycle", "ledger"})
"""These have a tab only where the project has something to show in them. Their keys always work."""

_TRIAGE, _INDEX, _AGENTS = "in Triage (1)", "in Index (2)", "in Agents (7)"

GROUPS: dict[str, tuple[Key, ...]] = {
    "Decide": (
        Key("apply", ("a",), "Apply the change on screen", "where a change is shown"),
        Key("apply_safe", ("A",), "Review all safe fixes"),
        Key("accept_plain", ("&",), "Accept proposals that add nothing"),
        Key("next", ("]",), "Show the next choice", "where there are choices"),
        Key("previous", ("[",), "Show the choice before", "where there are choices"),
        Key("tick", ("space",), "Tick, to act on several", "in views 1 to 3"),
        Key("tick_range", ("V",), "Tick from the last tick to here", "in Triage (1) and Index (2)"),
        Key("tick_all", ("%",), "Tick all that is shown", "in Triage (1) and Index (2)"),
        Key("skip", ("s",), "Skip for now", _TRIAGE),
        Key("snooze", ("z",), "Snooze for a week", _TRIAGE),
        Key("dismiss", ("x",), "Dismiss until the text changes", "in Triage (1) and Dupes (3)"),
        Key("habit", ("i",), "Accept it as the store's habit", _TRIAGE),
        Key("verify", ("v",), "Still true"),
        Key("ask", ("T",), "Ask your agent to tidy"),
    ),
    "Move": (
        Key("down", ("j", "down"), "Down"),
        Key("up", ("k", "up"), "Up"),
        Key("right", ("l", "right", "tab"), "Next box"),
        Key("left", ("h", "left", "shift+tab"), "Previous box"),
        Key("top", ("g", "home"), "First"),
        Key("bottom", ("G", "end"), "Last"),
        Key("page_down", ("ctrl+d", "pagedown"), "Page down"),
        Key("page_up", ("ctrl+u", "pageup"), "Page up"),
        Key("open", ("enter",), "Open, or go on"),
        Key("back", ("backspace",), "Back"),
        Key("cancel", ("escape",), "Cancel"),
        Key("filter", ("/",), "Filter and search", "in views 1 to 4 and 7"),
    ),
    "Memory": (
        Key("edit", ("e",), "Edit"),
        Key("external_edit", ("E",), "Edit in $EDITOR"),
        Key("new", ("n",), "New fact, through the wizard"),
        Key("template", ("N",), "New memory from a template"),
        Key("rename", ("r",), "Rename, with every link"),
        Key("move", ("m",), "Move to another layer"),
        Key("archive", ("X",), "Archive, or bring back"),
        Key("lesson", ("b",), "Keep a lesson, archive the rest"),
        Key("merge", ("M",), "Merge the ticked memories", _INDEX),
        Key("delete", ("d",), "Delete"),
        Key("link", ("L",), "Add a link"),
        Key("supersede", ("S",), "Supersede"),
        Key("priority", ("*",), "Set the priority"),
        Key("line_up", ("K",), "Move the index line up", _INDEX),
        Key("line_down", ("J",), "Move the index line down", _INDEX),
        Key("copy", ("y",), "Copy the path"),
    ),
    "Views": (
        *(Key(f"view_{name}", (str(n),), f"Go to {title}") for n, (name, title) in enumerate(VIEWS.items(), 1)),
        Key("fit", ("<",), "Fit the index, losing nothing"),
        Key("sweep", ("Z",), "Sweep out finished work"),
        Key("sections", ("$",), "Slim the instructions, by section"),
        Key("topics", ("t",), "Group the memories by topic"),
        Key("order", ("O",), "Sort by size, age or reads", _INDEX),
        Key("reword", ("Y",), "Reword the index's summaries"),
        Key("swap", ("w",), "Swap sides", "when choosing a merge's sentences, in Dupes (3)"),
        Key("more", ("+", "="), "A higher target", "when fitting the index"),
        Key("less", ("-",), "A lower target", "when fitting the index"),
        Key("folder", ("f",), "Choose the folder", "in Load (6)"),
        Key("add", ("c",), "Capture a pattern, or add a row", "in Agents (7) and Ledger (8)"),
        Key("promote", ("p",), "Promote a pattern", _AGENTS),
        Key("elevate", ("P",), "Elevate a pattern", _AGENTS),
        Key("framework", ("F",), "It affects the framework", _AGENTS),
        Key("audit", ("W",), "Walk through the agents' audit", _AGENTS),
        Key("recover", ("B",), "Write the recovery baseline", "in Ledger (8)"),
    ),
    "App": (
        Key("undo", ("u",), "Undo"),
        Key("redo", ("U",), "Redo"),
        Key("history", ("H",), "History"),
        Key("changes", ("C",), "Changes since your last review"),
        Key("dismissed", ("D",), "Dismissed and snoozed findings"),
        Key("stores", ("o",), "Open another store"),
        Key("install", ("I",), "Hooks for your agent"),
        Key("conventions", ("!",), "Notes on conventions, on or off"),
        Key("rescan", ("R",), "Rescan"),
        Key("menu", (".",), "Menu of what can be done with this row"),
        Key("palette", (":", "ctrl+p"), "Command palette"),
        Key("help", ("?", "f1"), "Help"),
        Key("quit", ("q", "ctrl+q"), "Quit"),
    ),
    "Typing": (
        Key("save", ("ctrl+s",), "Save", "while editing"),
        Key("find", ("ctrl+f",), "Find text in the file", "while editing"),
        Key("go_to_line", ("ctrl+g",), "Go to a line", "while editing"),
        Key("outline", ("ctrl+t",), "Go to a heading", "while editing"),
        Key("next_finding", ("ctrl+n",), "Go to the file's next finding", "while editing"),
        Key("follow", ("ctrl+o",), "Open the link at the cursor", "while editing"),
    ),
}

SECTION_KEYS = {"p": "page", "r": "rule", "s": "skill", "x": "stay", "w": "when", "n": "name"}
"""On the screen of sections, where they stand beside their meanings, these take the place of the usual ones."""

FIRST_KEYS = {
    "down": "Move down; k moves up",
    "apply": "Apply the change on screen",
    "undo": "Undo, even after a restart",
    "dismiss": "Dismiss a finding as fine",
    "edit": "Edit the file",
    "menu": "All that this row allows",
    "fit": "Make the index smaller",
    "sections": "Make the instructions smaller",
    "ask": "Ask your agent to tidy",
    "changes": "See what agents changed",
    "palette": "Find any command by name",
    "quit": "Quit",
}
"""The dozen that make a visit, which the help leads with."""

FIX_KEYS = {"archive": "X", "delete": "d", "verify": "v", "supersede": "S", "sink": "J", "merge": "M"}
FIX_KEYS |= {"remove-line": "-", "correct": "c", "mark-done": "c"}
SPARE_KEYS = "fpwFPWB"
"""In Triage a fix has the key of its kind, or else the next spare one."""

BY_ACTION = {key.action: key for group in GROUPS.values() for key in group}
BY_KEY = {name: key for key in BY_ACTION.values() for name in key.keys}
WHILE_BUSY = frozenset({*(key.action for key in GROUPS["Move"]), "quit"}) - {"open", "filter"}
"""The actions that need not wait for the last key's work to end."""
WHILE_TYPING = frozenset({"escape", "f1", "ctrl+p", "ctrl+s", "ctrl+o", "ctrl+q"})
_SHORT = {"escape": "esc", "backspace": "bksp", "f1": "F1"}


def titled(*actions: str) -> list[tuple[str, str]]:
    """Entries for a menu, in the words of the help."""
    return [(action, BY_ACTION[action].title) for action in actions]


def key_label(name: str) -> str:
    return _SHORT.get(name, name.replace("ctrl+", "^"))


def label_for(action: str) -> str:
    """The key to show for an action. Anything else is shown as it is."""
    return key_label(BY_ACTION[action].keys[0]) if action in BY_ACTION else action
