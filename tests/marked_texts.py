"""Random memories in which each sentence has a made-up word, and a plain reader of where those words stand.

The reader shares no code with the engine. It can be this simple because the first letter of a word tells its role.
"""

import re
from collections import Counter
from typing import NamedTuple

MARK = re.compile(r"\b[shlw]q[b-z]{3}\b")
THINGS = "gate ladder barrow hose crate press hive kiln saw net drain shed".split()
DEEDS = "Oil Check Paint Shift Count Rinse Label Weigh".split()


class Writer:
    """Draws from a small stock, so that two memories often say one thing in different places."""

    def __init__(self, chance):
        self.chance = chance
        self.stock = {role: [self.new(role) for _ in range(n)] for role, n in (("s", 14), ("h", 4), ("l", 4), ("w", 2))}

    def new(self, role):
        pick = self.chance.choice
        mark = f"{role}q" + "".join(self.chance.choices("bcdfgjkmnpqrtvxz", k=3))
        return {
            "s": f"{pick(DEEDS)} the {mark} {pick(THINGS)} beside the old {pick(THINGS)}.",
            "h": f"Field {mark}",
            "l": pick((f"Never do {mark} things:", f"On {mark} days, do this:")),
            "w": f"**Abandoned {mark}, so do none of this.**",
        }[role]

    def one(self, role="s"):
        return self.chance.choice(self.stock[role]) if self.chance.random() < 0.7 else self.new(role)

    def some(self, most=3):
        return list(dict.fromkeys(self.one() for _ in range(self.chance.randint(1, most))))

    def block(self):
        gap = self.chance.choice(("\n", "\n\n"))
        bullets = "\n".join(f"- {text}" for text in self.some())
        steps = "\n".join(f"{n}. {text}" for n, text in enumerate(self.some(4), 1))
        table = "| Job |\n|---|\n" + "\n".join(f"| {text} |" for text in self.some())
        nested = f"- {self.one('l')}\n" + "\n".join(f"  - {text}" for text in self.some())
        led = f"{self.one('l')}{gap}" + self.chance.choice((bullets, steps, table, f"```sh\n{self.one()}\n```"))
        prose = " ".join(self.some())
        return self.chance.choice((prose, prose, led, led, f"{prose}\n\n{bullets}", f"{prose}\n\n{nested}"))

    def body(self):
        chance = self.chance
        parts = [self.one("w")] * (chance.random() < 0.15) + [self.block() for _ in range(chance.randint(0, 2))]
        if chance.random() < 0.4:
            parts += [f"**Why:** {self.one()}", f"**How to apply:** {self.block().removeprefix('- ')}"]
        for heading in dict.fromkeys(self.one("h") for _ in range(chance.choice((0, 0, 1, 2, 4)))):
            parts += [f"## {heading}", *(self.block() for _ in range(chance.randint(1, 3)))]
        return "\n\n".join(parts) or self.one()


class Standing(NamedTuple):
    mark: str
    heading: str
    lead_ins: frozenset


def standings(text):
    """Each marked sentence outside the header, with its marked heading, lead-ins and warning."""
    found = Counter()
    headings, lead, nested, warning, depth, in_code = {}, "", "", ("", 0), 0, False
    for line in re.sub(r"\A---\n.*?\n---\n", "", text, flags=re.S).splitlines():
        marks = MARK.findall(re.sub(r"\[\[.*?\]\]|\]\(.*?\)", "", line))
        in_code ^= line.lstrip().startswith("```")
        if level := len(line) - len(line.lstrip("#")):
            headings = {n: mark for n, mark in headings.items() if n < level} | dict.fromkeys(
                [level] * len(marks), *marks[:1]
            )
            lead, nested, warning = "", "", warning if level > warning[1] else ("", 0)
            depth = level
        elif line and not in_code and not re.match(r"\s*(?:[-|`]|\d+\.)", line):
            lead = nested = ""
        elif line and not line.startswith(" "):
            nested = ""
        for mark in marks:
            if mark[0] == "w" and line.lstrip(" -").startswith("**"):
                warning = mark, depth
            elif mark[0] == "l" and line.lstrip().startswith("-"):
                nested = mark
            elif mark[0] == "l":
                lead = mark
            elif mark[0] == "s":
                heading = headings[max(headings)] if headings else ""
                found[Standing(mark, heading, frozenset({lead, nested, warning[0]} - {""}))] += 1
    return found
