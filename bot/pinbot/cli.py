"""The command line, and the one place where errors become messages and exit codes."""

import argparse
import gc
import os
import signal
import sys
from collections.abc import Sequence

from pinbot.commands.table import COMMANDS, TAKE_A_COMMAND, parser_of, top_parser
from pinbot.errors import Bug, PinbotError, ServiceError, UsageError, suggest
from pinbot.report import streams

# As a shell reports a program that these signals ended.
_INTERRUPTED = 130
_BROKEN_PIPE = 141


def main(argv: Sequence[str] | None = None) -> int:
    if argv is None and sys.getfilesystemencoding() != "utf-8":
        from pinbot.services.programs import restart_in_utf8

        restart_in_utf8()
    gc.set_threshold(50_000)  # most of a run's objects are modules, and last as long as it does
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # a cancelled job cleans up as after Ctrl-C
    streams.protect()
    exit_code = _run(sys.argv[1:] if argv is None else argv)
    sys.stdout.flush()
    loss_codes = [_report_lost_output(where, error) for where, error in streams.losses.items()]
    gc.freeze()  # or the exit would look through all those objects, several times
    return exit_code or min(loss_codes, default=0)


def parse(argv: Sequence[str]) -> argparse.Namespace:
    """Return a command line's flags, with the command's function as `run` and what follows `--` as `rest`."""
    words = list(argv)
    end = words.index("--") if "--" in words else len(words)
    top = top_parser()
    top.add_argument("command", nargs="?", metavar="COMMAND", help="one of those below; each has --help")
    top.add_argument("words", nargs=argparse.REMAINDER, help=argparse.SUPPRESS)
    chosen = top.parse_args(words[:end])
    command = chosen.command
    if command == "help":
        return parse([*chosen.words[:1], "--help"])
    if not command:
        top.exit(UsageError.exit_code, top.format_help())
    if command not in COMMANDS:
        raise UsageError(f"there is no command '{command}'", suggest(command, COMMANDS))

    parser = parser_of(command)
    parser.set_defaults(file=chosen.file, rest=words[end + 1 :])
    own_words = chosen.words if command in TAKE_A_COMMAND else chosen.words + words[end:]
    args, unused = parser.parse_known_args(own_words)
    if unused:
        help = _help_for_unknown_argument(unused[0], command, parser)
        raise UsageError(f"{parser.prog} has no use for '{unused[0]}'", help)
    return args


def _help_for_unknown_argument(word: str, command: str, parser: argparse.ArgumentParser) -> str:
    if word.startswith("--"):
        long_flags = [flag for flag in parser._option_string_actions if flag.startswith("--")]
        return suggest(word.partition("=")[0], long_flags)
    if command in TAKE_A_COMMAND:
        return "put '--' before the command and its flags"
    if "[NAME ...]" in parser.format_usage():
        return f"keep names together, before or after the flags; see '{parser.prog} --help'"
    return f"see '{parser.prog} --help'"


def _run(argv: Sequence[str]) -> int:
    """Run a command line, report any error, and return the exit code."""
    try:
        args = parse(argv)
        if args.file:
            from pinbot.report import progress

            progress.ini_file = args.file
        return int(args.run(args))
    except SystemExit as done:  # after --help or --version
        return int(done.code or 0)
    except PinbotError as error:
        return _report(error)
    except OSError as error:
        return _report(ServiceError(str(error), "check this machine's disk space and permissions"))
    except Exception as error:
        return _report_bug(error)
    except KeyboardInterrupt:
        from pinbot.report import progress

        progress.stop()
        progress.say("interrupted; a rerun goes on from here")
        # Containers and builds are stopped; threads that wait on a network need not be joined.
        os._exit(_INTERRUPTED)


def _report(error: PinbotError) -> int:
    """Show an error on the terminal and to Actions, and return its exit code."""
    from pinbot.report import actions, markdown, progress
    from pinbot.util.text import one_line

    progress.show_error(error)
    message, help = markdown.text(str(error), 2000), markdown.text(error.help)
    actions.summary(f"**pinbot stopped:** {message}\n\n{help}")
    actions.output("error", one_line(str(error), 2000))
    return error.exit_code


def _report_bug(error: Exception) -> int:
    """Print a traceback without credentials, and return a bug's exit code. Python's own would read as "no"."""
    import traceback

    from pinbot.report import progress
    from pinbot.util import secrets

    secrets.conceal_environment()
    progress.stop()
    trace = "".join(traceback.format_exception(error))
    progress.say(secrets.without_logins(trace).rstrip())
    help = "this is a fault in pinbot: please report it, with the traceback in the log"
    return _report(Bug(f"unexpected {type(error).__name__}", help))


def _report_lost_output(where: str, error: OSError) -> int:
    """Say that output could not be written, and return the exit code for that."""
    if isinstance(error, BrokenPipeError):  # the reader had enough, as in `pinbot list | head -1`
        return _BROKEN_PIPE
    from pinbot.report import progress

    reason = str(error.strerror).lower()
    help = "only the report is lost: the command ran to its end, and what it wrote or pushed stands"
    progress.show_error(ServiceError(f"cannot write to {where}: {reason}", help))
    return ServiceError.exit_code
