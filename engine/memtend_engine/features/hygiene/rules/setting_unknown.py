from collections.abc import Collection, Iterator

from memtend_engine.findings import Finding, Rule, Severity
from memtend_engine.model import Role, Snapshot, joined
from memtend_engine.model.settings import LIMITS, ROUTES, SETTINGS_NAME
from memtend_engine.text.ownership import heading_key


def check(snapshot: Snapshot) -> Iterator[Finding]:
    settings, path = snapshot.settings, joined(snapshot.project.root, SETTINGS_NAME)
    for table, kind, names, known in (
        ("limits", "limit", settings.limits, LIMITS),
        ("routes", "case", settings.routes, ROUTES),
    ):
        for name in names:
            if name not in known:
                message = f"there is no {kind} `{name}`{_hint(name, known)}"
                proof = (f"[{table}] takes {', '.join(known)}.",)
                yield Finding(path, 1, f"{table}.{name}", message, about=name, proof=proof)
    # A heading may be listed before it is written, so only a near miss counts.
    documents = snapshot.with_role(Role.INSTRUCTIONS) if settings.ownership else ()
    titles = {heading_key(section.title): section.title for document in documents for section in document.sections}
    unlisted = [titles[key] for key in sorted(titles.keys() - set(map(heading_key, settings.ownership)))]
    for name in settings.ownership:
        if heading_key(name) not in titles and (hint := _hint(name, unlisted)):
            yield Finding(path, 1, f"ownership.{name}", f"no instructions have the heading `{name}`{hint}", about=name)


def _hint(name: str, known: Collection[str]) -> str:
    from difflib import get_close_matches

    return "".join(f"; did you mean `{near}`?" for near in get_close_matches(name, known, 1, 0.8))


RULE = Rule(
    "setting-unknown",
    Severity.NOTE,
    harm=90,
    summary="The settings name a limit, case or heading that does not exist",
    why="A misspelt name under `[limits]`, `[routes]` or `[ownership]` in `.memtend.toml` sets nothing.",
    check=check,
)
