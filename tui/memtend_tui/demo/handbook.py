"""The long end of Ferryline's CLAUDE.md: one section for each place that a section can go."""

from itertools import permutations

from memtend_tui.demo.memories import Story

_QUAYS = ("Ardmeall", "Borve Pier", "Caolas", "Drimsay", "Eilean Ruadh", "Fladda", "Garbh Slip", "Hallin", "Innis Mor")


def tell_handbook(story: Story) -> None:
    crossings = list(permutations(_QUAYS, 2))
    timetable = (
        f"| {start} | {end} | {6 + n % 4:02}:{n % 4 * 15:02} | {17 + n % 5}:{n % 3 * 20:02} | {20 + n % 7 * 5} minutes"
        f" | {12 + n % 5 * 6} cars and {60 + n % 4 * 40} passengers | berth {1 + n % 3} |"
        for n, (start, end) in enumerate(crossings)
    )
    head = "| From | To | First | Last | Takes | Room for | Leaves from |\n|---|---|---|---|---|---|---|\n"
    story.section("CLAUDE.md", f"## Crossings\n\n{head}" + "\n".join(timetable))
    trials = (
        f"| {story.date(150 - n // 3)} | {start} to {end} | {40 + n * 7 % 90} tickets sold, and {n % 4} scanned twice"
        f" | the queue cleared in {3 + n % 9} minutes | the clerk at {start} counted the same as the till"
        f" | {'calm' if n % 3 else 'rough'} sea |"
        for n, (start, end) in enumerate(crossings)
    )
    head = "| Day | Crossing | Sales | Boarding | Cash | Weather |\n|---|---|---|---|---|---|\n"
    story.section("CLAUDE.md", f"## Launch audit ({story.date(126)})\n\n{head}" + "\n".join(trials))
    story.file("db/schema.sql", "create table sailings (id integer primary key);\n")
    story.file("db/seed.sql", "insert into sailings values (1);\n")
    story.section(
        "CLAUDE.md",
        "## Migrations\n\n- Every table is declared in `db/schema.sql`, with its row policy below it.\n"
        "- A new column needs a default, and an example value in `db/seed.sql`.\n"
        "- Never drop a column in the release that stops using it.",
    )
    story.section(
        "CLAUDE.md",
        "## Making the brochure\n\n1. Export the season's crossings as a spreadsheet.\n"
        "2. Pour them into the printer's template, one island to a page.\n3. Send the proof to the tourist office.",
    )
