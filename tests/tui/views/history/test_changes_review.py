from driving import drive
from hooking import told
from support import MEMORY

RULE = "open draft pull requests for unfinished work"
GISTS = ("still linked", "contradicts")


def test_an_older_conflict_is_not_shown_beside_an_unrelated_edit(store):
    store.memory("no-draft-prs", f"Never {RULE}", f"Never {RULE}.")
    store.memory("drafts", "On drafts", f"Always {RULE}.")
    told(store, "SessionStart")
    store.append(f"{MEMORY}/drafts.md", "\nThe template is in the shed.\n")

    async def script(user):
        assert any(finding.rule == "conflict" for finding in user.shell.report.findings)
        await user.press("C")
        await user.sees("1 file changed since the hooks first ran")
        assert "conflict" not in user.screen() and "contradicts" not in user.screen()

    drive(store, script)


def test_the_columns_line_up(store):
    store.memory("no-draft-prs", f"Never {RULE}", f"Never {RULE}.")
    store.run("changes", "--reviewed")
    store.memory("drafts", f"Always {RULE}", f"Always {RULE}.")
    (store.root / MEMORY / "press-day.md").unlink()

    async def script(user):
        await user.press("C")
        await user.sees("since your last review")
        rows = user.screen().splitlines()
        [linked], [opposed] = ([row.index(gist) for row in rows[:8] if gist in row] for gist in GISTS)
        assert linked == opposed

    drive(store, script)


def test_a_first_visit_is_not_called_a_review(store):
    async def first(user):
        await user.until(lambda: user.shell.workspace.review.last)

    async def second(user):
        await user.sees("1 file changed since your first visit")
        await user.press("C")
        await user.sees("1 file changed since your first visit")
        await user.press("A", "C")
        await user.sees("0 files changed since your last review")

    drive(store, first)
    store.append(f"{MEMORY}/press-day.md", "Ring after nine.\n")
    drive(store, second)


def test_a_restore_is_not_blamed_for_what_the_file_had(store):
    store.memory("ladders", '"Ladders" hang in the barn', "Dry them.")
    store.run("changes", "--reviewed")
    (store.root / MEMORY / "ladders.md").unlink()

    async def script(user):
        await user.press("C", "x")
        await user.sees("Comes back with frontmatter-invalid")
        assert "Adds" not in user.screen()

    drive(store, script)


def test_a_renamed_file_is_named_as_such_and_not_restored_unawares(store):
    store.run("changes", "--reviewed")
    (store.root / MEMORY / "press-day.md").rename(store.root / MEMORY / "juicing.md")

    async def script(user):
        await user.press("C")
        await user.sees("now juicing.md")
        await user.sees("was press-day.md")
        await user.press("x")
        await user.sees("has the same text")
        assert not (store.root / MEMORY / "press-day.md").exists()

    drive(store, script)


def test_a_removed_prohibition_comes_first_and_is_put_back_alone(store):
    rule = "- Never spray during blossom.\n"
    store.write("CLAUDE.md", f"# Orchard\n\n{rule}- The barn is red.\n")
    store.run("changes", "--reviewed")
    store.write("CLAUDE.md", "# Orchard\n\n- The barn is red.\n- Always shut the gate.\n")

    async def script(user):
        await user.press("C")
        await user.sees("b put the old text back")
        assert "removed  Never spray during blossom." in user.screen().splitlines()[1]
        await user.press("b")
        await user.sees("Take back an edit of CLAUDE.md")
        assert rule not in store.read("CLAUDE.md")
        await user.press("a")
        await user.sees("Order added")

    drive(store, script)
    assert store.read("CLAUDE.md") == f"# Orchard\n\n{rule}- The barn is red.\n- Always shut the gate.\n"
