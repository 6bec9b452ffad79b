"""The commands, and the parser of each.

A command is a module of this package, with `arguments(parser)` and `run(args)`. Its docstring is its
help. Where its name is a keyword of Python, the module's ends in "_".
"""

import argparse
import importlib
import keyword
from typing import NoReturn

from pinbot import __version__
from pinbot.errors import UsageError

GROUPS = {
    "Every week": {
        "status": "show how each image stands, and its next step",
        "try": "build and check the work tree's images on this machine",
        "run": "start a shell or a command in an image",
        "bump": "build, validate, promote and propose",
        "diff": "show what differs between two images of a pin",
        "rollback": "propose a pin's earlier value",
    },
    "Look closer": {
        "check": "audit the pins, as a gate for pull requests",
        "plan": "show what a bump would do, and why",
        "history": "show a pin's past values",
        "show": "show where an image came from, and who built and signed it",
        "bisect": "find the bump and the package that broke a check or a command",
    },
    "Read and edit pins": {
        "get": "print one pin",
        "list": "print all pins",
        "set": "change one pin or variable",
    },
    "Set up and maintain": {
        "init": "write recipes for a repository's Dockerfiles",
        "doctor": "try what a bump will need on this machine and your services",
        "upgrade": "propose newer versions of base images and of CUDA",
        "alias": "point moving tags, such as latest, at the merged pins",
        "prune": "list or delete the images that nothing needs",
        "completion": "print a script for shell completion",
    },
    "Run one stage of a bump": {
        "build": "build stale images into staging",
        "validate": "run the gates and checks on staging images",
        "promote": "copy validated images to production",
        "propose": "open or update the pull request",
    },
    "Called by workflows": {
        "bases": "list the branches that get bumps",
        "resolve": "look pins up, falling back to staging",
        "alert": "say in the alert's issue that a bump stopped",
        "disarm": "turn auto-merge off after a person's push",
    },
}
COMMANDS = {name: summary for group in GROUPS.values() for name, summary in group.items()}
# These run what follows "--". For the others, it marks the end of the flags as usual.
TAKE_A_COMMAND = {"run", "bisect"}

_EXIT_CODES = "exit codes: 0 done; 1 the answer is no; 2 wrong usage or INI; 3 a service failed"
_USUAL_FILE = "$PINBOT_FILE, or docker-images.ini in ci/, ci/jenkins/ or the root"


class Parser(argparse.ArgumentParser):
    def __init__(self, name: str, description: str, epilog: str) -> None:
        super().__init__(
            name,
            description=description,
            epilog=epilog,
            formatter_class=argparse.RawDescriptionHelpFormatter,
            allow_abbrev=False,
        )
        self.add_argument("-f", "--file", help=f"the INI (default: {_USUAL_FILE})")

    def error(self, message: str) -> NoReturn:
        raise UsageError(message, f"see '{self.prog} --help'")


def top_parser() -> Parser:
    """Return the parser of the flags that come before a command."""
    lines = ["commands:"]  # scripts read this list up to the first empty line
    for title, group in GROUPS.items():
        lines.append(f" {title}")
        lines += [f"  {name:<12}{summary}" for name, summary in group.items()]
    epilog = "\n".join([*lines, "", _EXIT_CODES])
    parser = Parser("pinbot", "Manages a project's CI images and their pins.", epilog)
    parser.add_argument("--version", action="version", version=f"pinbot {__version__}")
    return parser


def parser_of(command: str) -> Parser:
    """Return a command's parser. It imports that command, and no other."""
    name = f"{command}_" if keyword.iskeyword(command) else command
    module = importlib.import_module(f"pinbot.commands.{name}")
    description, _, examples = (module.__doc__ or "").partition("\n\nexamples:")
    parser = Parser(f"pinbot {command}", description, f"examples:{examples}")
    module.arguments(parser)
    parser.set_defaults(run=module.run)
    return parser
