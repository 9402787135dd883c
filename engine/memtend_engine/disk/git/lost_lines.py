"""The lines that one version of a file has and the next has not.

Git's diff hashes every line of both. Nearly all of them are untouched, so here long runs are compared whole, and only
the pieces that differ are cut into lines.
"""

_PIECE = 600
_ANCHOR = 160
_FARTHEST = 40_000
_SHORTEST, _LONGEST = 3, 400


def lost_lines(old: bytes, new: bytes) -> bytes:
    """As a diff shows them, without those too short or long to define a name. A line that only moved may be there."""
    gone, came = _differing(old, new) if new else (old, b"")
    # A Rust attribute such as `#[arg(long)]` makes the next line a definition, so it never counts as kept.
    kept = set(came.replace(b"#[", b"").split(b"\n"))
    lines = [line for line in gone.split(b"\n") if line not in kept and _SHORTEST <= len(line) <= _LONGEST]
    return b"\n-".join([b"", *lines])


def _differing(old: bytes, new: bytes) -> tuple[bytes, bytes]:
    """What is left of each without the runs of whole lines that they share."""
    gone, came, view = [], [], memoryview(old)
    at, new_at, size = 0, 0, _PIECE
    while end := old.find(b"\n", at + size) + 1 or old.rfind(b"\n", at) + 1:
        if new.startswith(view[at:end], new_at):
            at, new_at, size = end, new_at + end - at, size * 2
        elif size > _PIECE:
            size = _PIECE
        else:
            # With the line before, which may be such an attribute.
            gone.append(old[_line_before(old, at) : end])
            if resumes := new.find(old[end - 1 : end + _ANCHOR], max(new_at - 1, 0), new_at + _FARTHEST) + 1:
                came.append(new[_line_before(new, new_at) : resumes])
                new_at = resumes
            at = end
    return b"".join([*gone, old[_line_before(old, at) :]]), b"".join([*came, new[_line_before(new, new_at) :]])


def _line_before(text: bytes, start: int) -> int:
    return text.rfind(b"\n", 0, max(start - 1, 0)) + 1
