"""Every safe fix, as one reviewed operation."""

from memtend_engine.audit.choices import safe_fix
from memtend_engine.errors import Refusal
from memtend_tui.app import Shell


async def run(shell: Shell) -> None:
    chosen = [(finding, fix) for finding in shell.report.findings if (fix := safe_fix(finding))]
    if not chosen:
        raise Refusal("No fix here is safe without a look. Tick several with space to review them together.")
    await shell.review(shell.workspace.bulk(chosen), [finding.id for finding, _ in chosen])
