"""Rules, harnesses and commands register themselves by being a file in their package."""

import os
from collections.abc import Iterable
from importlib import import_module
from types import ModuleType


def module_names(package: str) -> list[str]:
    # pkgutil would do this too, but importing it costs more than the listing.
    folders: Iterable[str] = import_module(package).__path__
    files = [name for folder in folders for name in os.listdir(folder)]  # noqa: TID251
    return sorted(name[:-3] for name in files if name.endswith(".py") and not name.startswith(("_", ".")))


def modules(package: str) -> list[ModuleType]:
    return [import_module(f"{package}.{name}") for name in module_names(package)]
