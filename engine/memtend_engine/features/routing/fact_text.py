"""A fact's title, file name, summary and text, as they are written down."""

import re

from memtend_engine.errors import Refusal
from memtend_engine.features.routing.filing import Case, Filing
from memtend_engine.features.routing.schedule import without_schedule
from memtend_engine.store.projections import rebased
from memtend_engine.text.context import carried, contained, summary
from memtend_engine.text.links import as_inert_text
from memtend_engine.text.secrets import find_secrets, mask_secrets
from memtend_engine.text.words import shorten, slug

_SMALL_WORDS = frozenset(
    """a after all an and any are as at before but by each every for from has in into is it its more my of on or our
    over so than that the their then to under when with without your about against be because between during have if
    must no not per should these this those through unless until via was were where which while will""".split()
)
_SUBJECT = (
    r"(?i:the |our |an? )?((?:[\w.+#'-]+ ){1,4}?)"
    r"(?:is|are|was|were|has|have|can|cannot|will|only|now|also|never|always|[a-z]{2,}(?<![su])s|[a-z]{3,}ed)\b"
)
_TITLE_WORDS = 7
_LEAD_IN = r"(?:In|For|When|If|Before|After|On|At|Since|Unlike|With) "
_NOT_SUBJECTS = frozenset("I We It There This That They You The Our He She".split())
_USED_TOOL = r"(?i:use|try|prefer|install|run) (?:the )?([\w.+-]*\w)(?: CLI| API)? (?:to|for|when|instead|over|if)\b"
_PHRASE_STARTS = frozenset("and as at by for from in into of on that to under when with without".split())
_ARTICLES = frozenset("a an the".split())
_LONGEST_STEM = 6
_LEAST_WORDS = 3


def title_for(text: str) -> str:
    """The first clause, cut short at a word that can end a title."""
    sentence = summary(text, 300).replace("`", "")
    sentence = re.sub(r"^(?:How to|To|We(?: have)?|I (?:believe|think)(?: that)?) ", "", sentence)
    clauses = re.split(r"[,:;] |[，；]| (?:because|since|—) ", sentence)
    is_lead_in = re.match(_LEAD_IN, sentence) and len(clauses) > 1
    words = clauses[bool(is_lead_in)].rstrip(".!?…。").split()
    title = shorten(" ".join(_opening(words, _TITLE_WORDS)), 60)
    return title[:1].upper() + title[1:]


def _opening(words: list[str], most: int) -> list[str]:
    """At most so many words, and no phrase that the cut leaves unfinished. “Never log in” keeps its last word."""
    kept = words[:most]
    if words[most:] and words[most].lower() not in _PHRASE_STARTS:
        starts = [n for n, word in enumerate(kept) if n >= _LEAST_WORDS and word.lower() in _PHRASE_STARTS]
        kept = kept[: max(starts, default=most)]
    dangling = _SMALL_WORDS if words[most:] else _ARTICLES
    while len(kept) > 1 and kept[-1].lower() in dangling:
        kept.pop()
        dangling = _SMALL_WORDS
    return kept


def whole_phrase(stem: str, most: int = _LONGEST_STEM) -> str:
    return "-".join(_opening(stem.split("-"), most))


def stem_for(title: str) -> str:
    return whole_phrase(slug(re.sub(r"(?i)\b(?:a|an|any|the) ", "", title), 99)) or "note"


def subject_of(text: str) -> str:
    """What a statement is about, where its grammar makes that plain; else its title."""
    sentence = re.sub(rf"^{_LEAD_IN}[^,]{{1,80}}, ", "", summary(text, 300).replace("`", ""))
    named = re.search(r"\b(?:called|named) ([\w.+-]*\w)", sentence) or re.match(_USED_TOOL, sentence)
    if named and named[1] not in ("it", "this", "that", "them"):
        return named[1]
    match = re.match(_SUBJECT, sentence)
    words = match[1].split() if match else []
    if not words or words[0].capitalize() in _NOT_SUBJECTS or words[0].lower() in _SMALL_WORDS:
        return title_for(text)
    subject = " ".join(words[: next((n for n, word in enumerate(words) if n and word in _SMALL_WORDS), None)])
    return subject if sentence.startswith(subject) else subject[:1].upper() + subject[1:]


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
