import re
import runpy
from pathlib import Path

TOP = Path(__file__).parents[3]


def test_the_generated_pages_are_current():
    for name, text in runpy.run_path(str(TOP / "docs/generate.py"))["pages"]().items():
        assert (TOP / "docs" / name).read_text(encoding="utf-8") == text, "run: python docs/generate.py"


def test_every_page_is_in_the_readme_and_every_link_leads_somewhere():
    pages = sorted((TOP / "docs").glob("*.md"))
    readme = (TOP / "README.md").read_text(encoding="utf-8")
    assert [page.name for page in pages if f"(docs/{page.name})" not in readme] == []
    for page in [TOP / "README.md", *pages]:
        prose = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"))
        targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", prose)
        assert [target for target in targets if not (page.parent / target).exists()] == [], page.name


def test_the_api_example_runs(store, capsys):
    store.memory("ladder-store", "Ladders hang in the north barn", indexed=False)
    before = store.contents()
    exec(re.search(r"(?s)```python\n(.*?)```", (TOP / "docs/api.md").read_text(encoding="utf-8"))[1], {})
    assert "MEMORY.md" in capsys.readouterr().out and store.contents() == before


def test_the_example_settings_are_accepted(store):
    settings = re.search(r"(?s)```toml\n(.*?)```", (TOP / "docs/formats.md").read_text(encoding="utf-8"))[1]
    store.write(".memtend.toml", settings)
    assert store.findings() == []
