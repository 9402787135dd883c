import re
import runpy
from pathlib import Path

TOP = Path(__file__).parents[3]


def examples_in(page, language="python"):
    return re.findall(rf"(?s)```{language}\n(.*?)```", (TOP / "docs" / page).read_text(encoding="utf-8"))


def prose_of(page):
    return re.sub(r"(?s)```.*?```", "", page.read_text(encoding="utf-8"))


def leads_somewhere(page, target):
    name, _, anchor = target.partition("#")
    file = page.parent / name if name else page
    if not file.exists() or not anchor:
        return file.exists()
    headings = re.findall(r"(?m)^#+ (.+)", prose_of(file))
    return anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def test_the_generated_pages_are_current():
    for name, text in runpy.run_path(str(TOP / "docs/generate.py"))["pages"]().items():
        assert (TOP / "docs" / name).read_text(encoding="utf-8") == text, "run: python docs/generate.py"


def test_every_page_is_in_the_readme_and_every_link_leads_somewhere():
    pages = sorted((TOP / "docs").glob("*.md"))
    readme = (TOP / "README.md").read_text(encoding="utf-8")
    assert [page.name for page in pages if f"(docs/{page.name})" not in readme] == []
    for page in [TOP / "README.md", *pages]:
        targets = re.findall(r"\]\((?!https?:)([^)]+)", re.sub(r"`[^`\n]*`", "", prose_of(page)))
        assert [target for target in targets if not leads_somewhere(page, target)] == [], page.name


def test_the_api_example_runs(store, capsys):
    store.memory("ladder-store", "Ladders hang in the north barn", indexed=False)
    before = store.contents()
    exec(examples_in("api.md")[0], {})
    assert "MEMORY.md" in capsys.readouterr().out and store.contents() == before


def test_the_example_settings_are_accepted(store):
    store.write(".memtend.toml", examples_in("formats.md", "toml")[0])
    assert store.findings() == []


def test_the_rule_and_the_test_for_contributors_work(store, monkeypatch):
    names = {}
    for code in examples_in("contributing.md"):
        exec(code, names)
    monkeypatch.setattr(store, "findings", lambda _: names["RULE"].check(store.snapshot()))
    names["test_a_todo_is_reported"](store)


def test_the_architecture_names_every_layer_and_only_files_that_exist():
    page = (TOP / "docs/architecture.md").read_text(encoding="utf-8")
    packages = [TOP / "engine/memtend_engine", TOP / "tui/memtend_tui"]
    layers = [path for package in packages for path in package.glob("[a-z]*") if path.suffix in ("", ".py")]
    assert [path.name for path in layers if f"`{path.name}{'/' * path.is_dir()}`" not in page] == []
    files = re.findall(r"`(\w+/[\w/]+\.py)`", page)
    assert files and [name for name in files if not (packages[0] / name).exists()] == []
