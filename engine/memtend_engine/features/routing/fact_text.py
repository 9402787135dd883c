"""A fact's title and text, as they are written down."""

from memtend_engine.errors import Refusal
from memtend_engine.features.routing.filing import Case, Filing
from memtend_engine.features.routing.schedule import without_schedule
from memtend_engine.features.routing.titles import subject_of, title_for
from memtend_engine.store.projections import rebased
from memtend_engine.text.context import carried
from memtend_engine.text.links import as_inert_text
from memtend_engine.text.prose import contained, summary
from memtend_engine.text.secrets import find_secrets, mask_secrets

_LONGEST_FACT = 100_000


def checked(text: str) -> str:
    text = text.replace("\r\n", "\n").replace("\r", "\n").strip()
    if not any(character.isalnum() for character in text):
        raise Refusal("The fact is empty. Write it as a sentence.")
    if len(text) > _LONGEST_FACT:
        raise Refusal(f"The fact has {len(text):,} characters; the limit is {_LONGEST_FACT:,}.")
    return text


def fact_title(filing: Filing) -> str:
    if filing.title:
        return " ".join(mask_secrets(filing.title).split())
    context, own = _apart(filing)
    if context:
        # The heading alone would give every line under it one name.
        return carried(title_for(own), context)
    if filing.case in (Case.WORLD, Case.TOOL) and not filing.type:
        return subject_of(filing.text) or "Note"
    return title_for(without_schedule(filing.text) if filing.case is Case.SCHEDULE else filing.text) or "Note"


def fact_body(filing: Filing, folder: str) -> str:
    """The fact with its reasons, as a file in `folder` must spell it."""
    if secrets := find_secrets(f"{filing.text}\n{reasons_of(filing)}"):
        raise Refusal(f"The fact holds a secret ({secrets[0].kind}), which would be sent to the model. Leave it out.")
    old_folder = filing.taken_from.rpartition("/")[0] if filing.taken_from and folder else folder
    return "\n\n".join(filter(None, (contained(rebased(filing.text, old_folder, folder)), reasons_of(filing))))


def reasons_of(filing: Filing) -> str:
    parts = (("Why", filing.why), ("How to apply", filing.how))
    return "\n\n".join(f"**{label}:** {value}" for label, value in parts if value)


def fact_summary(filing: Filing, limit: int = 100) -> str:
    """What a moved line stood under is never cut, and takes none of the line's own room."""
    context, own = _apart(filing)
    return as_inert_text(carried(summary(own, limit), context))


def _apart(filing: Filing) -> tuple[str, str]:
    """What a moved line stood under, and its own text."""
    context = filing.origin.context if filing.origin and filing.origin.lines else ""
    if context and filing.text.startswith(lead := carried("", context)):
        return mask_secrets(context), filing.text.removeprefix(lead)
    return "", filing.text
