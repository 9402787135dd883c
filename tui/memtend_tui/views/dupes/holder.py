"""What the two kinds of detail need from the pane that holds them."""

from memtend_engine.features.overlaps import Overlap
from memtend_engine.model import Snapshot
from memtend_engine.plans import Intent
from memtend_tui.session.session import View


class PairsView(View):
    @property
    def snapshot(self) -> Snapshot:
        raise NotImplementedError

    @property
    def item(self) -> Overlap:
        raise NotImplementedError

    def show_detail(self, keep: bool = False) -> None:
        raise NotImplementedError

    def preview(self) -> None:
        raise NotImplementedError

    async def review(self, intent: Intent, item: Overlap) -> None:
        raise NotImplementedError
