"""The command line, and the one place where errors become messages and exit codes."""

from __future__ import annotations

import argparse
import gc
import importlib
import io
import os
import sys
from collections.abc import Sequence
from typing import NoReturn

from pinbot import __version__
from pinbot.errors import PinbotError, ServiceError, UsageError, suggest

# Each is a module of pinbot.commands, with `arguments(parser)` and `run(args)`. Only the one that is
# asked for is imported.
COMMANDS = {
    "get": "print one pin",
    "list": "print all pins",
    "set": "change one pin or variable",
    "status": "show whether each pin resolves, its age, and whether it is stale",
    "check": "audit the pins, as a gate for pull requests",
    "history": "show a pin's past values",
    "diff": "show what differs between two images of a pin",
    "run": "start a shell or a command in a pinned image",
    "resolve": "look pins up, falling back to staging",
    "plan": "show what a bump would do, and why",
    "bump": "build, validate, promote and propose",
    "build": "build stale images into staging",
    "validate": "run the gates and checks on staging images",
    "promote": "copy validated images to production",
    "propose": "open or update the pull request",
    "rollback": "propose a pin's earlier value",
    "init": "write recipes for a repository's Dockerfiles",
    "completion": "print a script for shell completion",
}
_EXIT_CODES = "exit codes: 0 done; 1 the answer is no; 2 wrong usage or INI; 3 an outside service failed"


def main(argv: Sequence[str] | None = None) -> int:
    gc.set_threshold(50_000)  # most of a run's objects are modules, and last as long as it does
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a commit's subject may not fit the locale
    try:
        args = parse(sys.argv[1:] if argv is None else argv)
        exit_code = int(args.run(args))
        sys.stdout.flush()
        gc.freeze()  # or the exit would look through them all, several times
        return exit_code
    except PinbotError as error:
        return _report(error)
    except BrokenPipeError:  # such as `pinbot list | head -1`
        os._exit(141)
    except OSError as error:
        return _report(ServiceError(str(error), "check this machine's disk space and permissions"))
    except KeyboardInterrupt:
        from pinbot.report import progress

        progress.stop()
        progress.say("interrupted; a rerun goes on from here")
        os._exit(130)  # containers and builds are stopped; threads that wait on a network need not be joined


def parse(argv: Sequence[str]) -> argparse.Namespace:
    words = list(argv)
    end = words.index("--") if "--" in words else len(words)
    listing = "".join(f"\n  {name:<12}{summary}" for name, summary in COMMANDS.items())
    top = _Parser("pinbot", "Manages a project's CI images and their pins.", f"commands:{listing}\n\n{_EXIT_CODES}")
    top.add_argument("--version", action="version", version=f"pinbot {__version__}")
    top.add_argument("command", nargs="?", metavar="COMMAND", help="one of those below; each has --help")
    top.add_argument("words", nargs=argparse.REMAINDER, help=argparse.SUPPRESS)
    chosen = top.parse_args(words[:end])
    if chosen.command == "help":
        return parse([*chosen.words[:1], "--help"])
    if not chosen.command:
        top.exit(UsageError.exit_code, top.format_help())
    if chosen.command not in COMMANDS:
        raise UsageError(f"there is no command '{chosen.command}'", suggest(chosen.command, COMMANDS))
    parser = parser_of(chosen.command)
    parser.set_defaults(file=chosen.file, rest=words[end + 1 :])
    # Only `run` has a use for what follows "--"; for the others, it marks the end of the flags as usual.
    args, unused = parser.parse_known_args(chosen.words + ([] if chosen.command == "run" else words[end:]))
    if unused:
        raise UsageError(f"{parser.prog} has no use for '{unused[0]}'", _help_for(unused[0], parser))
    return args


def parser_of(command: str) -> argparse.ArgumentParser:
    module = importlib.import_module(f"pinbot.commands.{command}")
    description, _, examples = (module.__doc__ or "").partition("\n\nexamples:")
    parser = _Parser(f"pinbot {command}", description, f"examples:{examples}")
    module.arguments(parser)
    parser.set_defaults(run=module.run)
    return parser


class _Parser(argparse.ArgumentParser):
    def __init__(self, name: str, description: str, epilog: str) -> None:
        formatter = argparse.RawDescriptionHelpFormatter
        super().__init__(name, description=description, epilog=epilog, formatter_class=formatter, allow_abbrev=False)
        usual = "$PINBOT_FILE, or docker-images.ini in ci/, ci/jenkins/ or the root"
        self.add_argument("-f", "--file", help=f"the INI (default: {usual})")

    def error(self, message: str) -> NoReturn:
        raise UsageError(message, f"see '{self.prog} --help'")


def _help_for(word: str, parser: argparse.ArgumentParser) -> str:
    """For a word that a command has no use for."""
    if word.startswith("--"):
        return suggest(word.partition("=")[0], [flag for flag in parser._option_string_actions if flag[1] == "-"])
    if parser.prog == "pinbot run":
        return "put '--' before the command and its flags"
    takes_names = "[NAME ...]" in parser.format_usage()
    return "keep names together, before or after the flags; " * takes_names + f"see '{parser.prog} --help'"


def _report(error: PinbotError) -> int:
    from pinbot.report import actions, markdown, progress

    progress.show_error(error)
    actions.summary(f"**pinbot stopped:** {markdown.text(str(error), 2000)}\n\n{markdown.text(error.help)}")
    return error.exit_code
