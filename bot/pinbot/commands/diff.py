"""Show what differs between two images of a pin: toolchain and major versions first, then the rest.

FROM and TO are each a git revision, a tag or a whole reference. TO defaults to the pin. With neither, the
pin is compared with its candidate or, if there is none, the pin before it is compared with the pin.

examples:
  pinbot diff ci_gpu
  pinbot diff ci_gpu v1.2.0 main --all
"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from pinbot.core import formats
from pinbot.core.validation.inventory import PackageChange
from pinbot.features.query.diff import sides
from pinbot.pipeline.lookup import Difference, compare_images
from pinbot.project.project import Project
from pinbot.report import terminal
from pinbot.report.evidence import growth
from pinbot.util.text import count, size

_SHOWN = 20


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME")
    parser.add_argument("old", nargs="?", metavar="FROM")
    parser.add_argument("new", nargs="?", metavar="TO")
    parser.add_argument("--all", action="store_true", help=f"list the minor changes even if there are over {_SHOWN}")
    parser.add_argument("--json", action="store_true", help="print the result as JSON")


def run(args: Namespace) -> int:
    project = Project(args.file)
    old, new = sides(project, project.config.select_one(args.name), args.old, args.new)
    differences = compare_images(project, old, new)
    if args.json:
        platforms = {
            platform: {
                "sizes": each.sizes,
                "changes": None if each.changes is None else [_json(c) for c in each.changes],
            }
            for platform, each in differences.items()
        }
        terminal.show_json({"from": str(old.reference), "to": str(new.reference), "platforms": platforms})
        return 0
    terminal.show(f"from {old.reference}\n  to {new.reference}")
    for platform, difference in differences.items():
        _show(platform, difference, args.all)
    return 0


def _json(change: PackageChange) -> dict[str, object]:
    return formats.to_json(change, formats.PACKAGE_CHANGE_FIELDS) | {"notable": change.is_notable}


def _show(platform: str, difference: Difference, everything: bool) -> None:
    if "image" not in difference.sizes:
        terminal.show(f"\n{platform}: dropped")
        return
    added = "" if "pinned" in difference.sizes else "added, "
    terminal.show(f"\n{platform}: {added}{growth(difference.sizes)}; runners pull {size(difference.sizes['new'])} anew")
    if difference.changes is None:
        terminal.show("Packages are not compared: one of the two lacks this platform, or a known package manager.")
        return
    minor = [change for change in difference.changes if not change.is_notable]
    shown = [change for change in difference.changes if change.is_notable or everything or len(minor) <= _SHOWN]
    terminal.show_table(("Package", "Source", "Old", "New"), [[c.name, c.source, c.old, c.new] for c in shown])
    if len(shown) < len(difference.changes):
        terminal.show(f"... and {count(len(minor), 'minor change')}, which --all lists")
    elif not shown:
        terminal.show("No package changed.")
