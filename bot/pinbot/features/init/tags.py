"""Suggests `aliases`, `follow` and `copies.NAME`, from the tags that a repository's scripts push and pull."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from pinbot.core.config.config import Config
from pinbot.core.oci.reference import Reference
from pinbot.core.oci.tags import NEWEST, has_order
from pinbot.features.init.dockerfiles import image_name
from pinbot.features.init.notes import Notes
from pinbot.project.own_files import PUSH_COMMAND, SCRIPT_WORD, OwnFiles, parse_repository
from pinbot.util.text import first_few

_MOVING = r"(?P<tag>latest|main|master|nightly|stable|edge)(?![\w.@/-])"
_REFERENCE = re.compile(rf"(?P<repository>.+):{_MOVING}")
_BY_BRANCH = re.compile(r"\S:\$\{{0,2} *(?:BRANCH|BRANCH_NAME|GITHUB_REF_NAME|github\.ref_name)\b")
_SETTING = re.compile(rf"""(?i:tags?|value) *[=:] *["']?(?:\$\{{\w+:?-)?{_MOVING}""")
_TAG_KEY = re.compile(
    r"^[ \t]*(?:export +)?(?P<key>(?:[A-Z0-9]+_)*(?:IMAGE|DOCKER|CONTAINER)_(?:[A-Z0-9]+_)*TAG) *(?:\??=|:) *"
    r"""["']?(?:\$\{\w+:?-)?(?P<tag>\w[\w.-]{0,127})\}?["']?[ \t\r]*$""",
    re.MULTILINE,
)


class BareTag(NamedTuple):
    """A script's variable that holds a tag alone, as in `IMAGE_TAG=main`."""

    file: str
    key: str
    tag: str
    repositories: list[Reference | None]  # those that it is written after; None where a variable hides one

    @property
    def place(self) -> str:
        return f"{self.file}#{self.key}"


def find_bare_tags(files: OwnFiles) -> list[BareTag]:
    scripts = files.pulling_scripts.items()
    tags = {(path, key): tag for path, text in scripts for key, tag in _TAG_KEY.findall(text)}
    return [BareTag(path, key, tag, files.repositories_tagged_by(key)) for (path, key), tag in tags.items()]


def images_to_follow(tags: list[BareTag]) -> dict[str, tuple[Reference, BareTag]]:
    """Return, by name, the repository and the bare tag of each image that has one such tag to itself."""
    found = defaultdict(list)
    for tag in tags:
        if len(tag.repositories) == 1 and (repository := tag.repositories[0]):
            found[image_name(repository.name.rpartition("/")[2])].append((repository, tag))
    return {name: uses[0] for name, uses in found.items() if len(uses) == 1}


def follow_setting(tag: str) -> str:
    """Return the value of `follow` for an image that now has this tag."""
    return NEWEST if has_order(tag) else tag


def note_bare_tags(config: Config, tags: list[BareTag], notes: Notes) -> None:
    """Say how each bare tag that is no copy yet could follow a pin."""
    for tag in tags:
        if tag.file in config.copy_patterns:
            continue
        named = {repository.repository for repository in tag.repositories if repository}
        fits_any = not named or None in tag.repositories
        pins = [
            name for name, pin in config.pinned.items() if pin.tag == tag.tag and (fits_any or pin.repository in named)
        ]
        owners = {config.shared_tags[name].variable if name in config.shared_tags else name for name in pins}
        if len(owners) == 1:
            notes.unsure(tag.place, f"if it is the pin's tag, add 'copies.{owners.pop()}: {tag.place}' under [pinbot]")
        else:
            notes.unsure(tag.place, how_to_follow(tag))


def how_to_follow(tag: BareTag) -> str:
    """Return advice on what to write in the INI, so that pinbot keeps a bare tag up to date."""
    named = [repository.name for repository in tag.repositories if repository]
    if len(named) > 1 and not has_order(tag.tag):
        served = first_few(named)
        return f"it serves {served}, and a digest fits only one; give each image a key of its own, and run this again"
    return (
        f"if it is the tag of an image that others publish, add an [image NAME] with its repository as 'production' "
        f"and 'follow: {follow_setting(tag.tag)}', and 'copies.NAME: {tag.place}' under [pinbot]"
    )


def guess_aliases(config: Config, new: list[str], files: OwnFiles, notes: Notes) -> dict[str, list[str]]:
    """Return the moving tags that scripts push for each `new` recipe.

    An alias lets pinbot move a tag, so one is given only where a script spells it out.
    """
    if not new:
        return {}
    names = [name for name, recipe in config.recipes.items() if recipe.production or name in config.pinned]
    production = {name: config.production(name).repository for name in names}
    aliases: dict[str, list[str]] = {}
    unsure = []
    for file, tag, repository in dict.fromkeys(_pushed_tags(files)):
        owners = [name for name in names if repository and production[name] == repository.repository]
        pin = config.pinned.get(owners[0]) if owners else None
        if len(owners) != 1 or owners[0] not in new or (pin and tag in (pin.tag, pin.version)):
            unsure.append((file, tag))
        elif tag not in aliases.setdefault(owners[0], []):
            aliases[owners[0]].append(tag)
            notes.say(f"{owners[0]}: the alias {tag}, which {file} pushes")
    taken = {tag for recipe in config.recipes.values() for tag in recipe.aliases}
    taken |= set.intersection(*(set(aliases.get(name, ())) for name in new))
    for file, tag in unsure:
        if tag not in taken:
            notes.unsure(file, f"it seems to push the tag {tag}; to have that follow a pin, add 'aliases: {tag}'")
    return aliases


def _pushed_tags(files: OwnFiles) -> Iterator[tuple[str, str, Reference | None]]:
    """Yield the script, the tag and, unless a variable hides it, the repository of each moving tag that is pushed."""
    for path, text in files.scripts.items():
        for line in text.splitlines() if PUSH_COMMAND.search(text) else []:
            if re.search(r"\b(?:pull|run) +(?!docker\b)|cache-from|\b(?:image|container):", line):
                continue
            for word in SCRIPT_WORD.findall(line):
                if reference := _REFERENCE.fullmatch(word):
                    yield path, reference["tag"], parse_repository(reference["repository"])
            if setting := _SETTING.search(line):
                yield path, setting["tag"], None
            if _BY_BRANCH.search(line):
                yield path, "main", None
