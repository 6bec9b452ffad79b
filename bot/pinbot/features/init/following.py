"""Finds the images that others publish, and what to follow of each."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from typing import NamedTuple

from pinbot.core.config.config import Config
from pinbot.core.oci.reference import Reference
from pinbot.core.oci.tags import NEWEST, has_order
from pinbot.features.init.dockerfiles import image_name
from pinbot.features.init.moving_tags import BareTag
from pinbot.features.init.notes import Notes
from pinbot.util.text import first_few


class Followed(NamedTuple):
    repository: Reference
    copy: BareTag

    @property
    def pin(self) -> Reference | None:
        """A moving tag is pinned by its digest, which the first bump finds."""
        return self.repository.tagged(self.copy.tag) if has_order(self.copy.tag) else None

    @property
    def recipe(self) -> dict[str, str]:
        return {"production": self.repository.name, "follow": _to_follow(self.copy.tag)}


def followed_by_scripts(tags: list[BareTag]) -> dict[str, Followed]:
    """By name, each image that has a bare tag to itself, after a repository that is spelled out."""
    found: dict[str, list[Followed]] = {}
    for tag in tags:
        if len(tag.repositories) == 1 and (repository := tag.repositories[0]):
            found.setdefault(image_name(repository.name.rpartition("/")[2]), []).append(Followed(repository, tag))
    return {name: each[0] for name, each in found.items() if len(each) == 1}


def note_bare_tags(config: Config, tags: list[BareTag], notes: Notes) -> None:
    """Those that are no copy yet."""
    for tag in tags:
        if tag.file in config.copy_patterns:
            continue
        holders = _holders(config.pinned, tag)
        owners = {config.shared_tags[name].variable if name in config.shared_tags else name for name in holders}
        if len(owners) == 1:
            notes.unsure(tag.place, f"if it is the pin's tag, add 'copies.{owners.pop()}: {tag.place}' under [pinbot]")
        else:
            notes.unsure(tag.place, how_to_follow(tag))


def note_pins_without_source(config: Config, described: Collection[str], notes: Notes) -> None:
    """Something may push them to staging instead, so `follow` is only offered."""
    for name, pin in config.pinned.items():
        recipe = config.recipes[name]
        if name not in described and not recipe.dockerfile and not recipe.follow:
            advice = f"if others publish it, add 'follow: {_to_follow(pin.tag or 'latest')}' under [image NAME]"
            notes.unsure(name, f"there is no Dockerfile of that name; {advice}")


def how_to_follow(tag: BareTag) -> str:
    named = [each.name for each in tag.repositories if each]
    if len(named) > 1 and not has_order(tag.tag):
        served = first_few(named)
        return f"it serves {served}, and a digest fits only one; give each image a key of its own, and run this again"
    return (
        f"if it is the tag of an image that others publish, add an [image NAME] with its repository as 'production' "
        f"and 'follow: {_to_follow(tag.tag)}', and 'copies.NAME: {tag.place}' under [pinbot]"
    )


def _holders(pins: Mapping[str, Reference], tag: BareTag) -> list[str]:
    """The pins that have the tag, in a repository that it may be written after."""
    named = {each.repository for each in tag.repositories if each}
    is_open = not named or None in tag.repositories
    return [name for name, pin in pins.items() if pin.tag == tag.tag and (is_open or pin.repository in named)]


def _to_follow(tag: str) -> str:
    return NEWEST if has_order(tag) else tag
