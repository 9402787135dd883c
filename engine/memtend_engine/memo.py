"""Work that is done once, when first needed. Each result lives on an immutable value, and so is never stale."""

import re
from collections.abc import Callable, Mapping
from functools import wraps
from hashlib import blake2b
from typing import Any, AnyStr, Generic, TypeVar, cast

Holder = TypeVar("Holder")
Value = TypeVar("Value")
Shelf = Mapping[str, dict[bytes, Any]]
"""The answers of earlier runs. Under each function's name, each answer's key starts with its document's digest."""

_SHELF, _NO_SHELF = "on shelf", (None, b"")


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


def lazy_pattern(source: AnyStr, flags: int = 0) -> re.Pattern[AnyStr]:
    """A pattern that is compiled when first used. One run needs about half of ours, and compiling is slow.

    Call its own methods: the functions of `re` do not accept it.
    """
    return cast("re.Pattern[AnyStr]", _LazyPattern(source, flags))


class _LazyPattern:
    def __init__(self, source: str | bytes, flags: int) -> None:
        self.pattern, self._flags = source, flags

    def __getattr__(self, name: str) -> object:
        if name.startswith("_"):
            raise AttributeError(name)
        return self.__dict__.setdefault(name, getattr(re.compile(self.pattern, self._flags), name))


def remembered(compute: Callable[[Holder], Value]) -> Callable[[Holder], Value]:
    """Compute once per document or snapshot. An unchanged document keeps its results across scans."""
    key = _name(compute)

    @wraps(compute)
    def lookup(owner: Holder) -> Value:
        results = owner.__dict__
        if key not in results:
            results[key] = compute(owner)
        value: Value = results[key]
        return value

    return lookup


def kept(compute: Callable[[Holder], Value]) -> Callable[[Holder], Value]:
    """As `remembered`, and from one run to the next for a document that is on a shelf.

    The answer must be plain data, named tuples or enums, and depend on nothing but the document.
    """
    key = f"{_name(compute)}.kept"

    @wraps(compute)
    def lookup(owner: Holder) -> Value:
        results = owner.__dict__
        if key not in results:
            shelf, digest = results.get(_SHELF, _NO_SHELF)
            if shelf is None:
                results[key] = compute(owner)
            elif digest in (answers := shelf[key]):
                results[key] = answers[digest]
            else:
                results[key] = answers[digest] = compute(owner)
        value: Value = results[key]
        return value

    return lookup


def kept_with_text(compute: Callable[[Holder, str], Value]) -> Callable[[Holder, str], Value]:
    """As `kept`, for an answer that also depends on a text from elsewhere, such as a memory's index line."""
    key = _name(compute)

    @wraps(compute)
    def lookup(owner: Holder, text: str) -> Value:
        shelf, digest = owner.__dict__.get(_SHELF, _NO_SHELF)
        if shelf is None:
            return compute(owner, text)
        answers, asked = shelf[key], digest + blake2b(text.encode(errors="surrogatepass"), digest_size=16).digest()
        if asked not in answers:
            answers[asked] = compute(owner, text)
        value: Value = answers[asked]
        return value

    return lookup


def shelve(owner: object, shelf: Shelf, digest: bytes) -> None:
    owner.__dict__[_SHELF] = shelf, digest


def unshelve(owner: object) -> None:
    owner.__dict__.pop(_SHELF, None)


def _name(function: Callable[..., object]) -> str:
    return f"{function.__module__}.{function.__qualname__}"
