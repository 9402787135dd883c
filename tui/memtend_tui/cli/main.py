"""Picks the command, and turns every failure into a message and an exit status."""

import atexit
import gc
import io
import os
import sys

REFUSED = 2


def main(arguments: list[str] | None = None) -> int:
    if arguments is None and "utf8" not in sys._xoptions and sys.getfilesystemencoding() != "utf-8":
        _restart_in_utf8()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    # A scan makes many long-lived objects and few cycles; collecting as often as usual only costs time.
    gc.set_threshold(200_000, 50, 100)
    atexit.register(gc.freeze)
    words = list(sys.argv[1:] if arguments is None else arguments)
    # The hook runs on every tool call and must exit with 0 whatever it is given, so it skips the argument parser.
    if words[:1] == ["hook"] and not {"-h", "--help"} & set(words):
        from memtend_tui.cli.hook import answer_event

        return answer_event(" ".join(words).partition("--harness")[2].strip(" =") or None)
    return _with_failures_told(words)


def _with_failures_told(words: list[str]) -> int:
    from memtend_engine import Refusal
    from memtend_engine.text import shown

    try:
        status = _run(words)
        sys.stdout.flush()
    except Refusal as refusal:
        print(f"memtend: {shown(str(refusal))}", file=sys.stderr)
        return REFUSED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except OSError as error:
        print(f"memtend: {shown(str(error))}", file=sys.stderr)
        return REFUSED
    except KeyboardInterrupt:
        return 130
    except Exception as error:
        if os.environ.get("MEMTEND_DEBUG"):
            raise
        cause = shown(f"{type(error).__name__}: {error}").partition("\n")[0]
        print(f"memtend: internal error: {cause}; MEMTEND_DEBUG=1 prints the traceback", file=sys.stderr)
        return REFUSED
    return status


def _restart_in_utf8() -> None:
    """Agents name files in UTF-8 whatever the locale. Read any other way, a link to one would look dead."""
    os.environ.setdefault("PYTHONIOENCODING", sys.getfilesystemencoding())
    os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])


def _run(arguments: list[str]) -> int:
    from memtend_engine import Refusal
    from memtend_tui.cli.registry import COMMANDS, app_parser, commands_help, launch, run_command

    names = list(COMMANDS)
    at = 2 if arguments[:1] == ["-C"] else 0
    if arguments[at : at + 1] and arguments[at] in names:
        return run_command(arguments.pop(at), arguments)
    parser = app_parser()
    if {"-h", "--help"} & set(arguments):
        parser.epilog = commands_help()
    options, unknown = parser.parse_known_args(arguments)
    if options.path and not os.path.lexists(os.path.join(options.folder or ".", options.path)):
        from difflib import get_close_matches

        near = get_close_matches(options.path, names, 1)
        raise Refusal(
            f"{options.path} is not a command, file or folder." + "".join(f" Did you mean {n}?" for n in near)
        )
    if unknown:
        parser.error(f"unrecognized arguments: {' '.join(unknown)}")
    return launch(options.path, options.folder, strict=options.strict, mouse=not options.no_mouse)
