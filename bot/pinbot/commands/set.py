"""Change one pin or variable in the work tree, and no other byte, once the new reference resolves.

A pin that uses a variable is written out in full; setting the variable moves all that use it.

examples:
  pinbot set ci_gpu tlcpack/ci-gpu:20230318-060139-2ff41c615
  pinbot set ci_tag 20260705-142349-cfb98e93 --copies
"""

import re
from argparse import ArgumentParser, Namespace

from pinbot.core.config.config import Config
from pinbot.core.config.recipes import Recipe
from pinbot.core.oci.reference import TAG, Reference
from pinbot.core.pins.edits import set_values
from pinbot.core.pins.values import Pins
from pinbot.errors import Refusal, UsageError
from pinbot.project.images import ImageReader
from pinbot.project.location import Location, write_atomically
from pinbot.project.project import Project
from pinbot.report import actions, progress
from pinbot.util.parallel import parallel_map


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="a pin or a variable")
    parser.add_argument("value", metavar="REF", help="an image reference, or a variable's new value")
    parser.add_argument("--copies", action="store_true", help="also bring the pin's copies up to date")
    parser.add_argument("--offline", action="store_true", help="do not check that it resolves")


def run(args: Namespace) -> int:
    project = Project(args.file)
    config, pins, value = project.config, project.config.pins, args.value.strip()
    name = pins.find(args.name) or config.select_one(args.name)
    _require_well_formed(config, name, value)

    references = set_values(pins, {name: value}).references()
    moved = {pin: new for pin, new in references.items() if pin in config.recipes and new != config.pinned.get(pin)}
    targets = moved | {pin: references[pin] for pin in config.members(name) if pin in references}
    # Every look-up comes before the first write.
    for reference in moved.values():
        config.require_no_alias(reference)
    if not args.offline:
        parallel_map(lambda pin: _require_resolves(project.images, config.recipes[pin], moved[pin]), moved)
    copy_edits = project.pin_files(offline=args.offline).copy_edits(targets) if args.copies else {}

    _save(project.location, name, value)
    for pin, new in moved.items():
        progress.say(f"{pin}: {config.pinned.get(pin) or '(empty)'} -> {new}")
    for path, content in copy_edits.items():
        write_atomically(str(project.root / path), content)
        progress.say(f"updated {path}")

    for unused in (name for name in references if name not in config.recipes):
        progress.warn(f"nothing refers to '{unused}' any more, so it reads as a pin; delete it", config.place(unused))
    if name in config.shared_tags and name not in config.joining:
        progress.say(f"{name} no longer uses {config.shared_tags[name].variable}, so it moves on its own")
    if moved and config.copy_patterns and not args.copies:
        progress.say("copies are left as they are; the same command with --copies updates them")
    actions.output("changed", bool(moved or copy_edits))
    return 0


def _require_well_formed(config: Config, name: str, value: str) -> None:
    is_tag = re.fullmatch(TAG, value)
    if name in config.recipes:
        if is_tag:
            example = config.pinned[name].tagged(value) if name in config.pinned else "REPOSITORY:TAG"
            raise UsageError(f"'{value}' is not a whole reference", f"write it as {example}")
        Reference.parse(value)
    elif any(tag.variable == name for tag in config.shared_tags.values()) and not is_tag:
        raise UsageError(f"{name} holds a tag, and '{value}' is not one", "give only the tag, with no digest")
    elif not re.fullmatch(r"[\w.:/@\[\]-]+", value):
        raise UsageError(f"'{value}' cannot be part of a reference", "use letters, digits and . _ - : / @")


def _save(location: Location, name: str, value: str) -> None:
    now = Pins(location.read())  # someone may have saved the file during the look-ups
    edited = set_values(now, {name: value})
    if edited.ini.text != now.ini.text:
        location.save(edited.ini)


def _require_resolves(images: ImageReader, recipe: Recipe, reference: Reference) -> None:
    """Refuse a reference that does not exist, or whose tag and digest disagree."""
    skip = "or skip this look-up with --offline"
    if not images.get(reference):
        raise Refusal(f"{reference} does not exist", f"check it, {skip}")
    if reference.tag and reference.digest and not recipe.moving_tag:
        tagged = reference.tagged(reference.tag)
        digest = images.digest(tagged)
        if digest != reference.digest and not images.index_of(reference):
            raise Refusal(f"{tagged} is {digest or 'not there'}, not that digest", f"check both, {skip}")
