"""Rules, harnesses and commands register themselves by being a file in their package."""

import os
from collections.abc import Iterable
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
