"""Finding code without importing it: the files of a package, and the names that it makes public."""

import ast
import os
from collections.abc import Callable, Iterable
from functools import cache
from importlib import import_module
from types import ModuleType


def _listing(package: str) -> list[str]:
    # pkgutil would do this too, but importing it costs more than the listing.
    folders: Iterable[str] = import_module(package).__path__
    names = (name for folder in folders for name in os.listdir(folder))  # noqa: TID251
    return sorted(name for name in names if not name.startswith(("_", ".")))


def module_names(package: str) -> list[str]:
    return [name[:-3] for name in _listing(package) if name.endswith(".py")]


def package_names(package: str) -> list[str]:
    return [name for name in _listing(package) if "." not in name]


def modules(package: str) -> list[ModuleType]:
    return [import_module(f"{package}.{name}") for name in module_names(package)]


def public_names(package: str) -> Callable[[str], object]:
    """A package's `__getattr__`. It imports each name under the package's `if TYPE_CHECKING` when it is first used."""

    def load(name: str) -> object:
        if name not in (homes := _homes(package)):
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        return getattr(import_module(homes[name]), name)

    return load


@cache
def _homes(package: str) -> dict[str, str]:
    with open(import_module(package).__file__ or "", "rb") as source:
        [listed] = (node for node in ast.parse(source.read()).body if isinstance(node, ast.If))
    return {
        name.name: line.module or "" for line in listed.body if isinstance(line, ast.ImportFrom) for name in line.names
    }
