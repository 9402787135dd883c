"""The check that every stored format makes before it trusts a file."""

from memtend_engine.errors import Refusal


def require_version(found: object, current: int, path: str) -> None:
    if found != current:
        raise Refusal(f"{path} is not in version {current} of its format. A newer memtend wrote it, so upgrade")
