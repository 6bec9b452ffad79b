"""The command line, and the one place where errors become messages and exit codes."""

from __future__ import annotations

import argparse
import importlib
import os
import sys
from collections.abc import Sequence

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
    try:
        args = parse(sys.argv[1:] if argv is None else argv)
        exit_code = int(args.run(args))
        sys.stdout.flush()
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
    top = _parser("pinbot", "Manages a project's CI images and their pins.", f"commands:{listing}\n\n{_EXIT_CODES}")
    top.add_argument("--version", action="version", version=f"pinbot {__version__}")
    top.add_argument("command", nargs="?", metavar="COMMAND", help="one of those below; each has --help")
    top.add_argument("words", nargs=argparse.REMAINDER, help=argparse.SUPPRESS)
    chosen = top.parse_args(words[:end])
    if not chosen.command:
        top.exit(UsageError.exit_code, top.format_help())
    if chosen.command not in COMMANDS:
        raise UsageError(f"there is no command '{chosen.command}'", suggest(chosen.command, COMMANDS))
    parser = parser_of(chosen.command)
    parser.set_defaults(file=chosen.file, rest=words[end + 1 :])
    # Only `run` has a use for what follows "--"; for the others, it marks the end of the flags as usual.
    return parser.parse_args(chosen.words + ([] if chosen.command == "run" else words[end:]))


def parser_of(command: str) -> argparse.ArgumentParser:
    module = importlib.import_module(f"pinbot.commands.{command}")
    description, _, examples = (module.__doc__ or "").partition("\n\nexamples:")
    parser = _parser(f"pinbot {command}", description, f"examples:{examples}")
    module.arguments(parser)
    parser.set_defaults(run=module.run)
    return parser


def _parser(name: str, description: str, epilog: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        name,
        description=description,
        epilog=epilog,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument("-f", "--file", help="the INI (default: $PINBOT_FILE, or ci/docker-images.ini)")
    return parser


def _report(error: PinbotError) -> int:
    from pinbot.report import actions, markdown, progress

    progress.show_error(error)
    actions.summary(f"**pinbot stopped:** {markdown.text(str(error), 2000)}\n\n{markdown.text(error.help)}")
    return error.exit_code
