"""Links between memories: the graph, broken links and renaming."""

from typing import TYPE_CHECKING

from memtend_engine.plugins import public_names

if TYPE_CHECKING:
    from memtend_engine.features.links.dead_ends import dangling
    from memtend_engine.features.links.drafting import (
        LinkSuggestion,
        completions,
        link_target_at,
        new_duplicate,
        open_link,
        related_to,
    )
    from memtend_engine.features.links.edits import fixes_for, linking, writing_missing
    from memtend_engine.features.links.graph import LinkGraph, link_graph, missing_node, overview
    from memtend_engine.features.links.rename import renaming, require_renameable
    from memtend_engine.features.links.ties import cited_code, ties_of
    from memtend_engine.features.links.web import WHOLE, Neighbour, Web, web_of
    from memtend_engine.features.links.wording import branch_note, branch_prefix, overview_sections, overview_summary
else:
    __getattr__ = public_names(__name__)
