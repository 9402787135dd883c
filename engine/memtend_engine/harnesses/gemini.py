from collections.abc import Iterator

from memtend_engine.harnesses.imports import Importer
from memtend_engine.harnesses.loading import below, dig, json_settings, strings
from memtend_engine.harnesses.names import SHARED_SKILLS
from memtend_engine.model import StoreKind, joined
from memtend_engine.model.harness import Harness, Start, UserStore
from memtend_engine.model.load import LoadStep

_IMPORT_HOPS = 5


def load(start: Start) -> Iterator[LoadStep]:
    home = f"{start.project.home}/.gemini"
    layers = (json_settings(start, f"{folder}/settings.json") for folder in (f"{start.project.root}/.gemini", home))
    names = next(filter(None, (strings(dig(layer, "context", "fileName")) for layer in layers)), ["GEMINI.md"])
    importer = Importer(start, start.limit("gemini.import-hops", _IMPORT_HOPS))
    for folder in (home, *start.folders_down()):
        for name in (name for name in names if "/" not in name):
            yield from importer.follow(start.files.read(joined(folder, name)))
    for document, when in below(start, names):
        yield from importer.follow(document, when)


HARNESS = Harness(
    "gemini",
    "Gemini CLI",
    load,
    instructions=("GEMINI.md",),
    skills=(SHARED_SKILLS, ".gemini/skills"),
    prompts=(".gemini/agents/*.md",),
    user_stores=(UserStore("", ".gemini", "tmp/*/memory", StoreKind.FACTS),),
    settings=(("hook", ".gemini/settings.json"), ("mcp", ".gemini/settings.json")),
    nested=("GEMINI.md",),
)
