"""Show what differs between two images of a pin: packages, config, programs and files. It needs no Docker engine.

FROM and TO are each a git revision, a tag or a whole reference. TO defaults to the pin. With neither, the
pin is compared with its candidate or, if there is none, the pin before it is compared with the pin.

examples:
  pinbot diff ci_gpu
  pinbot diff ci_gpu v1.2.0 main --all
"""

import re
from argparse import ArgumentParser, Namespace

from pinbot.commands import flags
from pinbot.core import formats
from pinbot.core.contents.differences import Differences
from pinbot.core.oci.reference import TAG, Reference
from pinbot.core.validation.inventory import PackageChange
from pinbot.errors import Refusal, UsageError
from pinbot.pipeline.lookup import Difference, NamedImage, candidate_of, compare_platform, pinned_image, require_image
from pinbot.project.project import Project
from pinbot.report import terminal
from pinbot.report.evidence import describe, growth
from pinbot.util.text import count, size

_SHOWN = 20


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME")
    parser.add_argument("old", nargs="?", metavar="FROM")
    parser.add_argument("new", nargs="?", metavar="TO")
    parser.add_argument("--all", action="store_true", help=f"list the minor changes even if there are over {_SHOWN}")
    flags.add_json(parser)


def run(args: Namespace) -> int:
    project = Project(args.file)
    name = project.config.select_one(args.name)
    old, new = _images_to_compare(project, name, args.old, args.new)
    recipe, in_either = project.config.recipes[name], sorted({*old.image.platforms, *new.image.platforms})
    differences = {platform: compare_platform(project, recipe, old, new, platform) for platform in in_either}
    if args.json:
        platforms = {
            platform: {"sizes": found.sizes, "changes": changes_json(found.changes), "differences": found.others}
            for platform, found in differences.items()
        }
        terminal.show_json({"from": str(old.reference), "to": str(new.reference), "platforms": platforms})
        return 0
    terminal.show(f"from {old.reference}\n  to {new.reference}")
    for platform, difference in differences.items():
        _show_platform(platform, difference, args.all)
    return 0


def changes_json(changes: list[PackageChange] | None) -> list[dict[str, object]] | None:
    if changes is None:
        return None
    return [formats.to_json(c, formats.PACKAGE_CHANGE_FIELDS) | {"notable": c.is_notable} for c in changes]


def show_changes(changes: list[PackageChange] | None, lister: str, *, lists_all: bool = False) -> None:
    """Print a table of package changes. Many minor ones are only counted, and the flag or command `lister` is named."""
    if changes is None:
        terminal.show("Packages are not compared: one of the two lacks this platform, or a known package manager.")
        return
    minor = sum(not change.is_notable for change in changes)
    is_folded = minor > _SHOWN and not lists_all
    rows = [[c.name, c.origin, c.old, c.new] for c in changes if c.is_notable or not is_folded]
    terminal.show_table(("Package", "Source", "Old", "New"), rows)
    if is_folded:
        terminal.show(f"... and {count(minor, 'minor change')}, which {lister} lists")
    elif not changes:
        terminal.show("No package changed.")


def show_differences(found: Differences | None, most: int = _SHOWN) -> None:
    """Print a line for each change of the config, and for the programs and the files that no package owns."""
    for kind, said in describe(found, most=most) if found else ():
        terminal.show_wrapped(f"{kind.capitalize()}: ", said)


def _show_platform(platform: str, difference: Difference, lists_all: bool) -> None:
    if "image" not in difference.sizes:
        terminal.show(f"\n{platform}: dropped")
        return
    added = "" if "pinned" in difference.sizes else "added, "
    terminal.show(f"\n{platform}: {added}{growth(difference.sizes)}; runners pull {size(difference.sizes['new'])} anew")
    show_changes(difference.changes, "--all", lists_all=lists_all)
    show_differences(difference.others, most=100 if lists_all else _SHOWN)


def _images_to_compare(project: Project, name: str, old: str | None, new: str | None) -> tuple[NamedImage, NamedImage]:
    if old:
        return _find_image(project, name, old), _find_image(project, name, new) if new else pinned_image(project, name)
    pinned = pinned_image(project, name)
    if candidate := candidate_of(project, name):
        return pinned, candidate
    if not (earlier := [change.pin for change in project.history.of(name)[:-1] if change.pin]):
        raise Refusal(f"{name} has no candidate and no earlier pin", "name what to compare it with")
    return require_image(project.images, name, earlier[-1]), pinned


def _find_image(project: Project, name: str, word: str) -> NamedImage:
    """Return the image that FROM or TO stands for."""
    config = project.config
    if (project.root / ".git").exists() and project.git.find(word):
        return pinned_image(project, name, word)
    if re.fullmatch(TAG, word):
        repositories = [config.pinned[name].name] if name in config.pinned else []
        for repository in filter(None, (*repositories, config.recipes[name].staging)):
            if image := project.images.get(reference := Reference(repository, word)):
                return NamedImage(reference, image)
    elif ":" in word:
        return require_image(project.images, name, Reference.parse(word))
    raise UsageError(f"'{word}' is not a revision, a tag of {name} or a reference", f"see 'pinbot history {name}'")
