"""Every store on the machine, and what changed since the last review."""

from argparse import ArgumentParser
from collections import Counter
from datetime import datetime
from itertools import groupby
from typing import Any

from memtend_engine import Refusal
from memtend_engine.features.changes import ChangedOrder, changed_orders
from memtend_engine.machine import Survey, UserLevel, find_sites, rehoming, search_everywhere, survey, worst_first
from memtend_engine.plans import Change, Plan
from memtend_engine.text import counted, listed, quoted
from memtend_tui.cli.options import Arguments, add_format, open_at
from memtend_tui.cli.output import say, say_json, say_table, shown_path
from memtend_tui.cli.writing import add_write_options, say_plan, write

_COLOURS = {"added": "green", "edited": "yellow", "deleted": "red"}


def add_stores_arguments(parser: ArgumentParser) -> None:
    instead = parser.add_mutually_exclusive_group()
    instead.add_argument("--query", metavar="TEXT", help="search the memories of all of them instead")
    instead.add_argument("--share", metavar="WORDS", help="move this repeated preference to your own instructions")
    add_format(parser)
    add_write_options(parser)


def run_stores(arguments: Arguments) -> None:
    """List every store on this machine, worst first."""
    here = arguments.workspace.project
    surveys = worst_first(survey(site, quick=arguments.query is not None) for site in find_sites(here))
    if arguments.query is not None:
        _search(surveys, arguments)
        return
    offers = UserLevel(here).offers(surveys)
    if arguments.share is not None:
        meant = [offer for offer in offers if arguments.share.casefold() in offer.text.casefold()]
        if len(meant) != 1:
            raise Refusal(f"{len(meant) or 'No'} repeated preferences have those words. `memtend stores` lists them.")
        write(arguments, lambda _: UserLevel(here).accepting(meant[0]))
        return
    if arguments.format == "json":
        say_json(
            stores=_stores(surveys),
            unread=[{"project": one.site.project.root, "problem": one.problem} for one in surveys if one.problem],
            shared_preferences=[{"text": o.text, "paths": [shown_path(d.path) for _, d in o.sources]} for o in offers],
        )
        return
    for one in surveys:
        say((one.site.name, "bold"), f"  {one.state}", (f"  {one.site.place}", "dim"))
        say_table([("", s.label, s.harness or s.kind, counted(len(one.files_of(s)), "file")) for s in one.stores])
    for offer in offers:
        say(f"\n“{offer.text}” is in {listed([project.name for project, _ in offer.sources])}.")
    if offers:
        say("`memtend stores --share WORDS` moves one to your own instructions, and --dry-run shows how.")
    if not surveys:
        say("No agent memory found on this machine. `memtend demo` shows an example.")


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


def _search(surveys: list[Survey], arguments: Arguments) -> None:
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


def add_changes_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--reviewed", action="store_true", help="take every file and finding as seen")
    parser.add_argument("--diff", action="store_true", help="print each change in full")
    add_format(parser)


def run_changes(arguments: Arguments) -> None:
    """List what others changed since the last review, and quote the orders among it."""
    workspace = arguments.workspace
    review, snapshot = workspace.review, workspace.scan(evidence=arguments.reviewed)
    if arguments.reviewed:
        workspace.mark_reviewed(snapshot)
    changes, since = review.changes(snapshot), review.since
    orders = changed_orders(snapshot, changes)
    when = datetime.fromtimestamp(since).astimezone() if since else None
    if arguments.format == "json":
        moment = when and when.isoformat(timespec="seconds")
        say_json(
            changes=[{"path": shown_path(change.path), "kind": change.kind} for change in changes],
            orders=list(map(_order_fields, orders)),
            reviewed=moment if review.last else None,
            since=moment,
        )
    elif arguments.reviewed:
        say(f"Marked {counted(sum(len(snapshot.members(s)) for s in snapshot.stores), 'file')} as reviewed.")
    elif when is None:
        say("Not reviewed yet. `memtend changes --reviewed` starts from now.")
    else:
        for (title, path), group in groupby(orders, lambda order: (order.title, order.change.path)):
            say((title, "bold"), f" in {shown_path(path)}")
            for order in group:
                _say_order(order)
            say()
        if arguments.diff:
            say_plan(workspace, Plan("", tuple(Change(*c) for c in changes), known_secrets=snapshot.known_secrets))
        for change in changes:
            say((f"{change.kind:9}", _COLOURS[change.kind]), shown_path(change.path))
        say(f"{counted(len(changes), 'file') if changes else 'Nothing'} changed since {when:%Y-%m-%d %H:%M}.")
        if tally := Counter(order.kind for order in orders):
            say(f"Orders and prohibitions, quoted above: {', '.join(f'{n:,} {kind}' for kind, n in tally.items())}.")
        if changes:
            say("`memtend restore FILE` takes one back; `memtend changes --reviewed` keeps them all.")


def _order_fields(order: ChangedOrder) -> dict[str, Any]:
    old, new = order.texts
    place = {"path": shown_path(order.change.path), "line": order.line}
    return {**place, "kind": order.kind, "prohibition": order.is_prohibition, "old": old or None, "new": new or None}


def _say_order(order: ChangedOrder) -> None:
    for side, (sign, colour) in enumerate((("-", "red"), ("+", "green"))):
        if runs := [(f" {run[side]}", colour * (run[0] != run[1])) for run in order.stretches if run[side]]:
            say((f"{order.line:5} ", "dim"), (sign, colour), *runs)
    if all(order.texts):
        say((f"{'':8}{listed([f'{quoted(a)} → {quoted(b)}' for a, b in order.stretches if a != b])}", "dim"))


def add_restore_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="one that `memtend changes` lists; an added one is removed")
    add_write_options(parser)


def run_restore(arguments: Arguments) -> None:
    """Put a file back as it was at the last review."""
    review = arguments.workspace.review
    write(arguments, lambda snapshot: review.restoring(review.find(snapshot, arguments.file)))


def add_rehome_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("store", metavar="STORE", help="the stranded memory folder; `memtend stores` lists them")
    parser.add_argument("project", metavar="PROJECT", help="the project's folder as it is now")
    add_write_options(parser)


def run_rehome(arguments: Arguments) -> None:
    """Move a stranded store into a project's own, overwriting nothing."""
    project = open_at(arguments.project, arguments.folder).project
    if project.focus:
        raise Refusal(f"{arguments.project} is a store or a file; PROJECT is the project's own folder")
    arguments.workspace, intent = rehoming(arguments.workspace.absolute(arguments.store), project)
    write(arguments, lambda _: intent, evidence=True)
