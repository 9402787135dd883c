"""List every store on this machine, worst first."""

from argparse import ArgumentParser, Namespace
from typing import Any

from memtend_engine.machine import Survey, UserLevel, search_everywhere, sites_around, survey
from memtend_engine.text.words import counted, listed
from memtend_tui.cli.options import add_format, open_workspace
from memtend_tui.cli.output import say, say_json, say_table, shown_path


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--query", metavar="TEXT", help="search the memories of all of them instead")
    add_format(parser)


def run(arguments: Namespace) -> int:
    here = open_workspace(arguments).project
    surveys = [survey(site, quick=arguments.query is not None) for site in sites_around(here)]
    surveys = sorted((one for one in surveys if one.is_worth_listing), key=lambda one: one.rank)
    if arguments.query is not None:
        return _search(surveys, arguments)
    offers = UserLevel(here).offers(surveys)
    if arguments.format == "json":
        say_json(
            stores=_stores(surveys),
            unread=[{"project": one.site.project.root, "problem": one.problem} for one in surveys if one.problem],
            shared_preferences=[{"text": o.text, "paths": [shown_path(d.path) for _, d in o.sources]} for o in offers],
        )
        return 0
    for one in surveys:
        say((one.site.name, "bold"), f"  {one.state}", (f"  {one.site.place}", "dim"))
        say_table([("", s.label, s.harness or s.kind, counted(len(one.files_of(s)), "file")) for s in one.stores])
    for offer in offers:
        say(f"\n“{offer.text}” is in {listed([name for name, _ in offer.sources])}.")
    if offers:
        say("In the app, o offers to add these to your own instructions.")
    if not surveys:
        say("No agent memory found on this machine. `memtend demo` shows an example.")
    return 0


def _stores(surveys: list[Survey]) -> list[dict[str, Any]]:
    rows: dict[str, dict[str, Any]] = {}
    for one in surveys:
        for store in one.stores:
            row = {"path": shown_path(store.path), "kind": store.kind, "project": one.site.owner}
            memories = len(one.report.snapshot.memories(store)) if one.report else 0
            rows.setdefault(
                store.path, {**row, "memories": memories, "harness": store.harness, "stranded": one.site.is_orphaned}
            )
    return list(rows.values())


def _search(surveys: list[Survey], arguments: Namespace) -> int:
    found = search_everywhere(surveys, arguments.query)
    if arguments.format == "json":
        say_json(
            memories=[
                {"path": shown_path(d.path), "project": one.site.owner, "name": d.name, "description": d.description}
                for one, d in found
            ]
        )
    elif found:
        say_table([(one.site.name, shown_path(document.path), document.description) for one, document in found])
    else:
        say("No memory matches.")
    return 0
