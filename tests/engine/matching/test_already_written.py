import pytest

from memtend_engine.matching.already_written import says


@pytest.mark.parametrize(
    ("known", "text", "is_said"),
    [
        ("Always oil the press.", "Oil the press.", True),
        ("You may oil the press.", "You must oil the press.", False),
        ("Oil the press on Mondays.", "Oil the press only on Mondays.", False),
        ("Ask if the press is cold.", "Ask unless the press is cold.", False),
    ],
)
def test_a_small_word_that_limits_a_rule_makes_it_another(known, text, is_said):
    assert says(known, text) is is_said
