"""Write a seeded store of invented memories: generate.py DIR N --repo REPO

Each memory has 100 to 220 words. Planted among them: near-duplicates (2%), unindexed files (1%),
dead index lines (0.5%), dead links (3% of links) and missing source files (10% of those cited).
"""

import argparse
import itertools
import random
from pathlib import Path

SYLLABLES = [c + v for c in "b ch d f g k l m n p r s st t v z".split() for v in "a e i o u ar en ol".split()]
GLUE = "the the the a a of to to in and and is for when with that before after it on not must only".split()
KINDS = ("project", "project", "feedback", "feedback", "reference", "user")


class Prose:
    """Words follow Zipf's law, and each memory dwells on a few of its own."""

    def __init__(self, chance):
        self.chance = chance
        coined = ("".join(chance.choices(SYLLABLES, k=chance.randint(2, 4))) for _ in range(40_000))
        self.words = list(dict.fromkeys(coined))
        self.weights = list(itertools.accumulate(1 / rank for rank in range(20, len(self.words) + 20)))

    def draw(self, count):
        return self.chance.choices(self.words, cum_weights=self.weights, k=count)

    def sentence(self, topic):
        chance = self.chance
        words = [*self.draw(chance.randint(3, 6)), *chance.sample(topic, 2), *chance.sample(GLUE, 5)]
        if chance.random() < 0.15:
            words.append(str(chance.randint(2, 500)))
        if chance.random() < 0.1:
            words.append(f"`{'_'.join(self.draw(2))}()`")
        chance.shuffle(words)
        return " ".join([*chance.choices(("The", "Always", "Never", "We", "If"), (6, 1, 1, 2, 2)), *words]) + "."


def write_sources(repo, prose, count):
    """Returns the paths to cite, of which every tenth is not written."""
    paths = [f"src/{prose.words[n % 30]}/{prose.words[n]}.py" for n in range(count)]
    for n, path in enumerate(paths):
        if n % 10:
            (repo / path).parent.mkdir(parents=True, exist_ok=True)
            (repo / path).write_text("".join(f"def {'_'.join(prose.draw(2))}():\n    pass\n\n\n" for _ in range(8)))
    return paths


def write_store(folder, count, repo, seed=1):
    chance = random.Random(seed)
    prose = Prose(chance)
    sources = write_sources(repo, prose, min(max(count, 50), 2_000))
    folder.mkdir(parents=True, exist_ok=True)
    written, index = [], ["# Memory", ""]
    for n in range(count):
        if n % 50 == 25:
            _, topic, source = chance.choice(written)
            sentences = [prose.sentence(topic) if chance.random() < 0.2 else sentence for sentence in source]
        else:
            topic = prose.draw(6)
            sentences = [prose.sentence(topic) for _ in range(chance.randint(9, 17))]
        name = f"{topic[0]}-{topic[1]}-{n}"
        description, *body, why, how = sentences
        paragraphs = [" ".join(body[:4]), " ".join(body[4:]), f"**Why:** {why}", f"**How to apply:** {how}"]
        paragraphs += [f"The code is in `{path}`." for path in chance.sample(sources, chance.choice((0, 0, 1, 2)))]
        for other, _, _ in chance.sample(written, min(n, chance.randint(0, 3))):
            paragraphs.append(f"See [[{other if chance.random() > 0.03 else '-'.join(prose.draw(2))}]].")
        header = f'---\nname: {name}\ndescription: "{description}"\nmetadata:\n  type: {chance.choice(KINDS)}\n---'
        (folder / f"{name}.md").write_text("\n\n".join([header, *paragraphs]) + "\n", encoding="utf-8")
        written.append((name, topic, sentences))
        if n % 100 != 10:
            index.append(f"- [{topic[0].title()} {topic[1]}]({name}.md) — {prose.sentence(topic)}")
        if n % 200 == 20:
            index.append(f"- [Gone {n}](gone-{n}.md) — {prose.sentence(topic)}")
    (folder / "MEMORY.md").write_text("\n".join(index) + "\n", encoding="utf-8")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("count", type=int)
    parser.add_argument("--repo", type=Path, required=True)
    options = parser.parse_args()
    write_store(options.folder, options.count, options.repo)
