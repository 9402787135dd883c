"""Which files of a repository are its own code, and so can vouch for a name or a value."""

import re

from memtend_engine.memo import lazy_pattern

NOT_CODE = """md mdx mdc txt rst adoc log lock sum jsonl csv tsv svg map patch diff snap min.js min.css ipynb
    png jpg jpeg gif webp ico pdf mp3 mp4 mov wav webm woff woff2 ttf otf zip gz jar exe dll so wasm bin db""".split()
VENDORED = "node_modules bower_components vendor third_party site-packages .venv .yarn Pods dist".split()

_ENDINGS = tuple(f".{extension}" for extension in NOT_CODE)
_IN_VENDORED = lazy_pattern(rf"(?:^|/)(?:{'|'.join(map(re.escape, VENDORED))})/")
_LANGUAGES = """bash c cc cjs clj cpp cs dart ex exs gd go h hpp hs java js jsx kt kts lua m mjs mts php pl ps1 py r
    rb rs scala sh svelte swift ts tsx vue zig zsh""".split()
_DATA = (".html", ".htm", ".json", ".xml")
_LARGEST_DATA, _LARGEST_SOURCE = 100_000, 4_000_000
_OCCASIONAL = (
    r"(?i)(?:^|[/_.-])(?:tests?|specs?|examples?|samples?|fixtures?|testdata|mocks?)[/_.-]|[./]env(?:$|\.(?!py|[jt]s))"
)


def is_code(path: str) -> bool:
    return not path.lower().endswith(_ENDINGS) and not is_vendored(path)


def is_vendored(path: str) -> bool:
    return _IN_VENDORED.search(path) is not None


def is_program(path: str) -> bool:
    """Source code, as opposed to a file of settings or data, where a value belongs to one thing among many."""
    return path.rpartition(".")[2].lower() in _LANGUAGES


def largest_size(path: str) -> int:
    """Past this many bytes a file is a program's output or a saved page, not something that a person keeps up."""
    return _LARGEST_DATA if path.endswith(_DATA) else _LARGEST_SOURCE


def sets_defaults(path: str) -> bool:
    """Tests, examples and env files give a name some value for one occasion."""
    return re.search(_OCCASIONAL, path) is None
