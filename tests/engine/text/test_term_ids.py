from memtend_engine.text import term_ids as ids
from memtend_engine.text.terms import terms

TEXT = "Never call retryCount() on max_pool_size\n\nthe of\nПорт 8080 不要删除"


def test_ids_spell_the_terms_of_the_text():
    assert ids.spelt(ids.term_ids(TEXT)) == list(terms(TEXT))


def test_every_line_but_an_empty_one_has_a_row():
    rows = [ids.spelt(row) for row in ids.terms_by_line(TEXT)]
    assert rows == [list(terms(line)) for line in TEXT.split("\n") if line] and rows[1] == []


def test_an_id_outlives_the_cache_of_tokens(monkeypatch):
    before = ids.term_ids(TEXT)
    monkeypatch.setattr(ids, "MOST_CACHED", 0)
    ids.term_ids("quillworts overwinter")
    assert ids.term_ids(TEXT) == before
