"""A hook event from standard input, and its answer on standard output."""

import json
import os
import sys

from memtend_engine.agents import is_worth_a_look


def answer_event(harness: str | None) -> int:
    """Always 0: a harness takes any other status for a failure, or for an order to block the agent."""
    try:
        if sys.stdin.isatty():
            print("memtend: `hook` is run by a harness; `memtend install NAME` sets that up.", file=sys.stderr)
            return 0
        message = json.loads(sys.stdin.buffer.read() or "null")  # UTF-8, whatever the locale
        if isinstance(message, dict) and is_worth_a_look(message):
            from memtend_engine.agents import answer

            if reply := answer(message, harness):
                print(json.dumps(reply), flush=True)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (Exception, KeyboardInterrupt):
        if os.environ.get("MEMTEND_DEBUG"):
            import traceback

            traceback.print_exc()
    return 0
