"""memtend's entries in the text of a harness's settings. Nothing else in that text changes."""

from collections.abc import Iterator

from memtend_engine.harnesses.hook_settings import HookSettings, is_our_handler
from memtend_engine.text.json_edit import Node, NotJson, appended, has_comments, parse, without

_HOOKS, _VERSION = "hooks", "version"


def with_entries(text: str, settings: HookSettings) -> str:
    """An event that already runs the hook is left as it is, in case its user has tuned it."""
    if not text.strip():
        text = "{}\n"
    if settings.is_flat and not (root := _root(text)).member(_VERSION):
        text = appended(text, root, _VERSION, 1)
    for event in settings.events:
        root, entry = _root(text), settings.entry(event)
        if not (hooks := root.member(_HOOKS)):
            text = appended(text, root, _HOOKS, {event: [entry]})
        elif not (listed := hooks.member(event)):
            text = appended(text, hooks, event, [entry])
        elif not isinstance(listed.value, list):
            raise NotJson(f"“{event}” under “{_HOOKS}” is not a list")
        elif not any(_ours([root, hooks, listed])):
            text = appended(text, listed, None, entry)
    return text


def has_entries(text: str) -> bool:
    return _first_of_ours(text) is not None


def without_entries(text: str) -> str:
    """A list or an object that held nothing but ours goes too."""
    while trail := _first_of_ours(text):
        while len(trail) > 2 and _holds_nothing_else(text, trail):
            trail.pop()
        text = without(text, trail[-2], trail[-1])
    return text


def is_bare(text: str, settings: HookSettings) -> bool:
    """Whether the file holds only what `with_entries` starts a new one with."""
    return "/" not in text and _root(text).value == ({_VERSION: 1} if settings.is_flat else {})


def _holds_nothing_else(text: str, trail: list[Node]) -> bool:
    """A matcher means nothing without its handlers."""
    parent, child = trail[-2:]
    is_group = len(trail) == 5 and child.key == _HOOKS
    return is_group or (len(parent.children) == 1 and not has_comments(text, parent))


def _root(text: str) -> Node:
    root = parse(text)
    if not isinstance(root.value, dict):
        raise NotJson("it does not hold an object")
    if not isinstance(root.value.get(_HOOKS, {}), dict):
        raise NotJson(f"“{_HOOKS}” is not an object")
    return root


def _first_of_ours(text: str) -> list[Node] | None:
    root = _root(text) if text.strip() else None
    if not root or not (hooks := root.member(_HOOKS)):
        return None
    return next((trail for listed in hooks.children for trail in _ours([root, hooks, listed])), None)


def _ours(trail: list[Node]) -> Iterator[list[Node]]:
    """The way from the root to each of our handlers in one event's list."""
    for entry in trail[-1].children:
        if is_our_handler(entry.value):
            yield [*trail, entry]
        elif handlers := entry.member(_HOOKS):
            yield from ([*trail, entry, handlers, each] for each in handlers.children if is_our_handler(each.value))
