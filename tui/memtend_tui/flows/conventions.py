"""Turn the convention rules on or off."""

from memtend_engine.audit.registry import rule_named
from memtend_tui.app import Shell


async def run(shell: Shell) -> None:
    scanner = shell.scanner
    showing = any(rule_named(finding.rule).convention for finding in shell.report.findings)
    scanner.strict = not (showing if scanner.strict is None else scanner.strict)
    scanner.request()
    shell.say(f"Convention rules are {'on' if scanner.strict else 'off'}.")
