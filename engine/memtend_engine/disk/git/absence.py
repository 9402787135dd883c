"""Whether texts are absent from the code. Memories, plans and docs may well name what the code lacks."""

from collections.abc import Collection
from contextlib import suppress

from memtend_engine.code.definitions import is_code
from memtend_engine.disk.git.run import Git, names
from memtend_engine.disk.reader import read_file
from memtend_engine.model import Snapshot, StoreKind, is_within, joined
from memtend_engine.text.encoding import NotText, decode
from memtend_engine.text.secrets import MASK, mask_secrets


def first_holders(snapshot: Snapshot, texts: Collection[str]) -> dict[str, str]:
    """For each text that is not absent, a tracked file that has it. May raise `GitFailed`."""
    root, data = snapshot.project.root, "".join(f"{text}\n" for text in texts).encode()
    stores = [s.path for s in snapshot.stores if s.kind is not StoreKind.INSTRUCTIONS and s.path != root]
    listed = Git(snapshot.project).ask("grep", "--no-textconv", "-lzIF", "-f", "-", data=data, allow=1)
    found: dict[str, str] = {}
    for name in filter(is_code, names(listed)):
        path = joined(root, name)
        if not any(is_within(path, store) for store in stores) and not snapshot.find(path):
            with suppress(NotText):
                # Git also finds it inside a secret, and saying so would confirm a guess.
                # So would finding the mask, in a file that only the guess had listed.
                code = mask_secrets(decode(read_file(path)[0])).replace(MASK, "\n")
                found = {text: name for text in texts if text in code} | found
        if len(found) == len(texts):
            break
    return found
