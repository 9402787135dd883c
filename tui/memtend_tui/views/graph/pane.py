"""The Graph view: a picture to walk, and the sentences behind the node under the cursor."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import ClassVar

from textual.app import ComposeResult

from memtend_engine import Refusal
from memtend_engine.audit import Report, stale_warnings
from memtend_engine.features.links import WHOLE, Web, fixes_for, link_graph, linking, web_of, writing_missing
from memtend_engine.findings import Finding
from memtend_engine.store import resolver
from memtend_tui.jobs import computed
from memtend_tui.session.session import View
from memtend_tui.views.graph.picture import LEFT, RIGHT, Picture
from memtend_tui.widgets.box import Box
from memtend_tui.widgets.reader import Hanging, Line, Reader
from memtend_tui.widgets.screens import Hints
from memtend_tui.widgets.text import CAUTION, QUIET, line, unprefixed

_IF_WRONG = " · if it is wrong, check these"
_ABOUT_CODE = " · what the agent believes about it"
_ALONE = "No link, file of code or topic joins it to another. To look for its words, press 2 and /."
_MEMBERS_NAMED = 20


class GraphPane(View):
    DEFAULT_CSS = """
    GraphPane #detail { height: 6; }
    .wide GraphPane #detail { height: 25%; min-height: 6; }
    .narrow GraphPane #detail { height: 3; }
    """
    OWN_KEYS: ClassVar = {"w": "whole", "f": "mend", "space": "read"}

    def __init__(self) -> None:
        super().__init__()
        self.picture = Picture(self._follow_cursor)
        self.detail = Reader(id="detail", resized=lambda: self.shell.show_hints())
        self._trail: list[str] = []
        self._has_walked = False

    def compose(self) -> ComposeResult:
        yield from (self.picture, self.detail)

    def boxes(self) -> Sequence[Box]:
        return (self.picture,)

    def hints(self) -> Hints:
        web, picture = self.picture.web, self.picture
        if web is None:
            return ()
        hints = [("open", "centre") if picture.spot else ("←→", "walk")]
        if picture.node in web.graph.missing:
            hints.append(("mend", "fix"))
        elif self._is_on_tie:
            hints.append(("link", "make a link"))
        if not self.detail.shows_all:
            hints.append(("read", "read all"))
        if self._trail:
            hints.append(("back", "back"))
        hints.append(("filter", "find"))
        return hints if picture.centre == WHOLE else [*hints, ("whole", "overview")]

    def menu(self) -> Hints:
        entries = [("open", "Put it in the centre")] if self.picture.spot else []
        if self.picture.node in self.web.graph.missing:
            entries += [("mend", "Fix the link"), ("new", "Write the missing memory")]
        elif self.picture.node in self.web.graph:
            link = "Link it from the memory in the centre" if self._is_on_tie else "Add a link to a related memory"
            entries += [("link", link), ("supersede", "Mark it as superseded")]
        entries.append(("read", "Read all the sentences below"))
        whole = "Overview: clusters, hubs, dead links and cycles"
        return [*entries, ("filter", "Find a memory or a file of code"), ("whole", whole), ("back", "Go back")]

    @property
    def web(self) -> Web:
        """It may be one scan behind."""
        return self.picture.web or Web(link_graph(self.shell.report.snapshot))

    @property
    def _is_on_tie(self) -> bool:
        spot = self.picture.spot
        return bool(spot and spot.twig and self.picture.centre in self.web.graph)

    # Showing

    def refill(self) -> None:
        report, selected = self.shell.report, self.shell.selected_file
        if self.picture.web is None or (selected and selected.path not in self.web):
            self._take(Web(link_graph(report.snapshot)))  # the links need not wait for the ties
        self.in_background("web", partial(self._find_ties, report))

    async def _find_ties(self, report: Report) -> None:
        self._take(await computed(lambda _: web_of(report.snapshot, stale_warnings(report))))

    def _take(self, web: Web) -> None:
        centre = next(node for node in (self.picture.centre, self.shell.selected, WHOLE) if node and node in web)
        if not self._has_walked and web.groups and self.shell.report.complete and not any(web.around(centre)):
            centre = WHOLE  # a box with nothing around it is a poor welcome
        self._trail = [node for node in self._trail if node in web and centre != WHOLE]
        self.picture.show(web, centre)

    def entered(self) -> None:
        selected = self.shell.selected
        if selected and selected in self.web and (selected != self.picture.node or not self._has_walked):
            self._trail, self._has_walked, self.picture.centre = [WHOLE], False, selected
            self._take(self.web)

    def reveal(self, finding: Finding) -> None:
        cites = self.web.graph.cites.get(finding.path, {})
        here = [node for node, link in cites.items() if link.target == finding.subject]
        here += [node for node, link in cites.items() if link.line == finding.line]
        self._go(finding.path, next(iter(here), ""))

    def _go(self, node: str, cursor: str = "") -> None:
        if node != self.picture.centre:
            self._trail.append(self.picture.centre)
        self._has_walked = True
        self.picture.show(self.web, node if node in self.web else WHOLE, cursor)

    def _follow_cursor(self) -> None:
        web, node, centre = self.web, self.picture.node, self.picture.centre
        steps = [unprefixed(web.name(step)) for step in (*self._trail[-1:], centre)]
        overview = "Overview: lists and most cited code at left, clusters and hubs at right"
        question = _ABOUT_CODE if centre in web.code else _IF_WRONG if centre in web.graph else ""
        self.picture.set_title(overview if centre == WHOLE else " › ".join(steps), question)
        self.detail.show(self._details(web, node), title=web.name(node))
        if self.shell.view == "graph":
            number, _ = next((quote for arc in self._arcs() if arc[0] == node for quote in web.quotes(*arc)), (1, ""))
            self.shell.select(node if node in web.graph.snapshot.documents else None, number)
            self.shell.show_hints()

    def _arcs(self) -> list[tuple[str, str]]:
        """The sources and targets whose sentences say why the node under the cursor is here."""
        spot, centre, web = self.picture.spot, self.picture.centre, self.web
        if spot and centre not in web.groups:
            via = spot.near.node
            return [(spot.node, via), (centre, via)] if spot.twig else [(via, centre), (centre, via)]
        node = self.picture.node
        return [] if node in web.graph.documents else [(near.node, node) for near in web.around(node)[0]]

    def _details(self, web: Web, node: str) -> Iterator[Line]:
        if trouble := web.trouble(node):
            yield Hanging(line(" "), line((trouble, CAUTION)), wrap=False)
        if node == self.picture.centre and node in web.graph and not any(web.around(node)):
            yield line((_ALONE, CAUTION))
        if self.picture.centre == f"{WHOLE}cycles" and (cycle := web.graph.shortest_cycle(node)):
            yield Hanging(line(" "), line(" → ".join(map(web.name, [*cycle, node]))))
        said = set()
        for source, target in self._arcs():
            for number, sentence in web.quotes(source, target):
                if sentence not in said:
                    said.add(sentence)
                    where = f"line {number}" if source == node else f"{unprefixed(web.name(source))}:{number}"
                    yield Hanging(line(" "), line((f"{where}  ", QUIET), sentence))
        yield Hanging(line(" "), line((web.about(node), QUIET if said else "")))
        if node in web.groups:
            names = [web.name(member) for member in web.groups[node].members[:_MEMBERS_NAMED]]
            more = "…" * (len(web.groups[node].members) > len(names))
            yield Hanging(line(" "), line((", ".join(map(unprefixed, names)) + more, QUIET)))

    # Keys

    def do_right(self) -> None:
        self.picture.step_aside(RIGHT)

    def do_left(self) -> None:
        self.picture.step_aside(LEFT)

    async def do_open(self) -> None:
        node = self.picture.node
        if self.picture.spot:
            self._go(node)
        elif node in self.web.graph.missing:
            await self.do_mend()
        elif node in self.web.graph:
            await self.shell.edit(node)

    def do_back(self) -> None:
        if not self._trail:
            raise Refusal("This is where the trail starts")
        self._has_walked = True
        self.picture.show(self.web, self._trail.pop(), self.picture.centre)

    def do_cancel(self) -> None:
        if self._trail:
            self.do_back()

    def do_whole(self) -> None:
        self._go(WHOLE)

    async def do_read(self) -> None:
        await self.shell.read(self.web.name(self.picture.node), list(self._details(self.web, self.picture.node)))

    async def do_filter(self) -> None:
        web = self.web
        nodes = dict.fromkeys([*web.graph.documents, *(path for path in web.outward if path in web.graph), *web.code])
        choices = [(f"{web.name(node)}\t{web.about(node)}", node) for node in nodes]
        if node := await self.shell.choose("Find a memory, or code that one names by its path", choices):
            self._go(node)

    async def do_link(self) -> None:
        if self._is_on_tie:
            await self.shell.review(linking(self.picture.centre, self.picture.node))
        else:
            self.shell.act("link", anywhere=True)

    async def do_new(self) -> None:
        items = self.web.graph.missing.get(self.picture.node)
        if not items:
            self.shell.act("new", anywhere=True)
            return
        wanted = items[0]
        body = await self.shell.edit_text(f"What {wanted.name} says (leave it empty for a stub)", "")
        if body is not None and await self.shell.review(writing_missing(wanted, body.strip())):
            # If the centre was the missing name, the next report centres on the selection instead.
            self.shell.select(resolver(self.shell.snapshot).resolve(wanted.source, wanted.link))

    async def do_mend(self) -> None:
        items = self.web.graph.missing.get(self.picture.node)
        if not items:
            raise Refusal("Only a missing name, marked ?, has a link to fix. The overview (w) lists them.")
        item = next((item for item in items if item.source.path == self.picture.centre), items[0])
        title = f"{item.link.target} in {item.source.label}"
        fix = await self.shell.choose(title, [(fix.title, fix) for fix in fixes_for(item)])
        if fix and await self.shell.review(fix):
            self.shell.select(item.source.path)
