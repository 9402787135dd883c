import random

from memtend_engine.disk.git.stretches import lost_lines


def test_every_line_that_went_is_found():
    chance = random.Random(1)
    for _ in range(300):
        ending = chance.choice([b"\n", b"\r\n"])
        old = [b"def step_%d():" % n if n % 3 else b"    pass" for n in range(chance.choice([1, 9, 400, 900]))]
        new = list(old)
        for _ in range(chance.randrange(5)):
            at, taken = chance.randrange(len(new) + 1), chance.choice([0, 1, 1, 200])
            lines = new[at : at + taken]
            fresh = [b"fresh_%d = 1" % n for n in range(chance.choice([1, 4_000]))]
            new[at : at + taken] = chance.choice([[], fresh, [b"# " + x for x in lines], [x + b" #" for x in lines]])
        before, after = (ending.join(lines) + chance.choice([b"", ending]) for lines in (old, new))
        lost = set(lost_lines(before, after).split(b"\n-")[1:])
        assert {line for line in before.split(b"\n") if line} - set(after.split(b"\n")) <= lost
        assert lost <= set(before.split(b"\n")) and not lost_lines(before, before)
