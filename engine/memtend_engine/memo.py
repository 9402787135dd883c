"""Caches that live on an immutable value, and so can never be stale."""

from collections.abc import Callable
from functools import wraps
from typing import Any, Generic, TypeVar

Holder = TypeVar("Holder")
Value = TypeVar("Value")


class lazy(Generic[Value]):
    """`cached_property` without its class-wide lock, which stalls the screen during a scan."""

    def __init__(self, compute: Callable[[Any], Value]) -> None:
        self._compute = compute
        self.__doc__ = compute.__doc__

    def __get__(self, owner: object, _: type | None = None) -> Value:
        if owner is None:
            return self  # type: ignore[return-value]
        value = owner.__dict__[self._compute.__name__] = self._compute(owner)
        return value


def remembered(compute: Callable[[Holder], Value]) -> Callable[[Holder], Value]:
    """Compute once per document or snapshot. An unchanged document keeps its results across scans."""
    key = f"{compute.__module__}.{compute.__qualname__}"

    @wraps(compute)
    def lookup(owner: Holder) -> Value:
        results = owner.__dict__
        if key not in results:
            results[key] = compute(owner)
        value: Value = results[key]
        return value

    return lookup


def answers_of(owner: object) -> list[tuple[str, object]]:
    """What has been `remembered` of it so far, under each function's name."""
    return [(key, value) for key, value in owner.__dict__.copy().items() if "." in key]


def supply_answer(owner: object, key: str, value: object) -> None:
    """An answer that `answers_of` gave for an equal owner."""
    owner.__dict__.setdefault(key, value)
