"""The failures that a user is meant to read."""


class Refusal(Exception):
    """The request cannot be met. Nothing was written, and the message says why."""


class StalePlan(Refusal):
    """A file is no longer what the plan was made from."""

    def __init__(self, path: str, message: str) -> None:
        super().__init__(message)
        self.path = path


def require_version(found: object, current: int, path: str) -> None:
    if found != current:
        raise Refusal(f"{path} is not in version {current} of its format. A newer memtend wrote it, so upgrade")
