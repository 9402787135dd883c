"""A user's text as part of a larger Markdown file, and names for it."""

import re

from memtend_engine.formats.code import blank_out, code_spans
from memtend_engine.formats.lines import splice
from memtend_engine.formats.links import as_inert_text
from memtend_engine.formats.secrets import mask_secrets
from memtend_engine.formats.words import first_sentence, shorten, slug

_SMALL_WORDS = frozenset(
    """a after all an and any are as at before but by each every for from has in into is it its more my of on or our
    over so than that the their then to under when with without your""".split()
)
_SUBJECT = (
    r"(?:The |Our |An? )?((?:[\w.+#'-]+ ){1,4}?)"
    r"(?:is|are|was|were|has|have|can|cannot|will|only|now|also|never|always|[a-z]{2,}(?<![su])s|[a-z]{3,}ed)\b"
)
_TITLE_WORDS = 7


def contained(text: str) -> str:
    """The text with no fence or comment left open, which would swallow whatever follows it."""
    spans = code_spans(text + "\n\n")
    if spans and spans[-1].kind == "fence" and spans[-1].end > len(text):
        text += "\n" + re.findall("`{3,}|~{3,}", text[spans[-1].start :])[0]
    return _outside_code(text, "<!--", r"<\\!--")


def inert(text: str) -> str:
    """For a file that a harness loads: the text starts no section and imports no file."""
    text = _outside_code(contained(text), r"(?m)^( {0,3})(#{1,6}[ \t]|[-=]+[ \t]*$)", r"\1\\\2")
    return _outside_code(text, r"(?<!\S)(@[\w~./-]*[./][\w/-]+)", r"`\1`")


def _outside_code(text: str, pattern: str, replacement: str) -> str:
    prose = blank_out(text, [span for span in code_spans(text) if span.kind != "comment"])
    found = [match for match in re.finditer(pattern, prose) if text[match.start() : match.end()] == match[0]]
    return splice(text, [(*match.span(), match.expand(replacement)) for match in found])


def bullet(text: str) -> list[str]:
    first, *rest = inert(text).split("\n")
    if re.match(r"[-*+] |\d+[.)] |```|~~~", first):
        return [first, *rest]
    return [f"- {first}", *(f"  {line}" if line else "" for line in rest)]


def summary(text: str, limit: int = 100) -> str:
    return shorten(as_inert_text(mask_secrets(first_sentence(text))), limit)


def title_for(text: str) -> str:
    """The first clause, cut short at a word that can end a title."""
    sentence = summary(text, 300).replace("`", "")
    sentence = re.sub(r"^(?:How to|To|We(?: have)?|I (?:believe|think)(?: that)?) ", "", sentence)
    clauses = re.split(r"[,:;] | (?:because|since|—) ", sentence)
    is_lead_in = re.match(r"(?:In|For|When|If|Before|After|On|At) ", sentence) and len(clauses) > 1
    words = clauses[bool(is_lead_in)].rstrip(".!?…").split()[:_TITLE_WORDS]
    while len(words) > 1 and words[-1].lower() in _SMALL_WORDS:
        words.pop()
    title = shorten(" ".join(words), 60)
    return title[:1].upper() + title[1:]


def stem_for(title: str) -> str:
    return slug(re.sub(r"(?i)\b(?:a|an|the) ", "", title), 6) or "note"


def subject_of(text: str) -> str:
    """What a statement is about, where its grammar makes that plain; else its title."""
    sentence = summary(text, 300).replace("`", "")
    if named := re.search(r"\b(?:called|named) ([\w.+-]*\w)", sentence):
        return named[1]
    match = re.match(_SUBJECT, sentence)
    words = match[1].split() if match else []
    if not words or words[0] in ("I", "We", "It", "There", "This", "That", "They", "You", "The", "Our"):
        return title_for(text)
    subject = " ".join(words[: next((n for n, word in enumerate(words) if n and word in _SMALL_WORDS), None)])
    return subject if sentence.startswith(subject) else subject[:1].upper() + subject[1:]
