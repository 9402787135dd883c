import pytest

from memtend_engine.errors import Refusal
from memtend_engine.features.routing.withdraw import fact_at


@pytest.mark.parametrize(("line", "cause"), [(1, "cannot move alone"), (2, "would lose its meaning")])
def test_a_line_is_not_parted_from_what_gives_it_its_meaning(box, line, cause):
    path = box.write("CLAUDE.md", "Never do these:\n- Burn cuttings\n")
    with pytest.raises(Refusal, match=cause):
        fact_at(box.snapshot(), path, line)
