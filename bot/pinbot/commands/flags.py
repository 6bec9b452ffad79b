"""The flags that several commands have."""

import re
from argparse import ArgumentParser, ArgumentTypeError

from pinbot.core.oci.platforms import normalize_platform
from pinbot.core.oci.reference import TAG
from pinbot.core.upgrade import Upgrade, parse_constraint


def add_request(parser: ArgumentParser, *, takes_plan: bool = True, builds: bool = True) -> None:
    """Add the flags that choose a run's images and its destination, which `shared.start` reads.

    `takes_plan` adds --plan. `builds` is False for a command that goes on from an earlier command's builds.
    """
    add_names(parser)
    source = parser.add_mutually_exclusive_group()
    source.add_argument("--tag", type=parse_tag, default="", help="take this tag, or 'newest', from staging")
    force = "rebuild without the cache" if builds else "go on with what 'build --force' made"
    source.add_argument("--force", action="store_true", help=force)
    if takes_plan:
        source.add_argument("--plan", metavar="FILE", help="follow a plan from 'pinbot plan --json'")
    parser.add_argument("--changed", action="store_true", help="only images that changes to the repository reach")
    add_base(parser)
    parser.add_argument("--here", action="store_true", help="for pins on the checked-out branch, with no pull request")
    parser.add_argument("--retry", action="store_true", help="include images that were declined")
    add_json(parser)
    parser.set_defaults(plan=None, platform=None, push=False, check_access=False, builds=builds, constrain=[])


def add_constrain(parser: ArgumentParser) -> None:
    help = "build with these constraints, from the output of 'propose'"
    parser.add_argument("--constrain", type=_parse_constraints, default=[], metavar="WORDS", help=help)


def add_names(parser: ArgumentParser) -> None:
    parser.add_argument("names", nargs="*", metavar="NAME", help="images, or globs (default: all)")


def add_base(parser: ArgumentParser) -> None:
    parser.add_argument("--base", metavar="BRANCH", help="the branch to propose against, in place of the setting")


def add_json(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print the result as JSON")


def add_push(parser: ArgumentParser) -> None:
    parser.add_argument("--push", action="store_true", help="with --here: push, and comment on the pull request")


def add_jobs(parser: ArgumentParser) -> None:
    parser.add_argument("--jobs", type=_positive, default=2, metavar="N", help="builds or checks at once (default: 2)")


def add_platform(parser: ArgumentParser) -> None:
    parser.add_argument("--platform", type=normalize_platform, help="only this platform, such as linux/arm64")


def parse_tag(text: str) -> str:
    if text and not re.fullmatch(TAG, text):
        raise ArgumentTypeError("give only the tag, such as 20230318-060139-2ff41c615")
    return text


def _parse_constraints(text: str) -> list[Upgrade]:
    constraints = list(filter(None, map(parse_constraint, text.split())))
    if len(constraints) < len(text.split()):
        raise ArgumentTypeError("give each as IMAGE:PACKAGE!=VERSION:WHAT-IT-BROKE")
    return constraints


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError("give a whole number from 1 up")
    return int(text)
