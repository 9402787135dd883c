import pytest

from memtend_engine.machine import survey
from memtend_engine.model.project import Site
from memtend_tui.views.stores import details_of, draw_item


@pytest.mark.parametrize(("quick", "verdict"), [(True, "Still checking"), (False, "Nothing to mend")])
def test_a_project_looks_clean_only_once_it_is_checked(store, quick, verdict):
    project = store.workspace().project
    one = survey(Site(project, project.root), quick=quick)
    assert details_of(one)[1][0].text == verdict and ("…" in draw_item(one, 78, "").plain) == quick
