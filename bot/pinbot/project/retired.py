"""Finds the pins whose recipe is gone. A pin that never had one is an image that is built elsewhere."""

from __future__ import annotations

import contextlib
import os
from functools import partial

from pinbot.core.config.catalogue import could_name
from pinbot.core.config.config import Config
from pinbot.core.pins.edits import settings_of
from pinbot.core.pins.values import Pins
from pinbot.errors import UsageError
from pinbot.project import data_files
from pinbot.project.history import History
from pinbot.services.git.repository import Git

_VERSIONS = 100  # of the INI


def retired_pins(git: Git, config: Config, history: History) -> set[str]:
    orphans = config.without_recipes
    if not orphans or not (git.root / ".git").exists() or not git.find("HEAD"):
        return set()
    retired: set[str] = set()
    seen = set()
    # Oldest first: a data file still had a variant in the commit that first gave its pin a value.
    for commit, pins in history.latest_versions(_VERSIONS):
        sections = pins.ini.of_kind("image")
        suspects = [name for name in orphans if name not in retired and any(could_name(s, name) for s in sections)]
        state = repr([settings_of(pins.ini), [history.lookup(pins, name) for name in suspects]])
        if suspects and state not in seen:
            seen.add(state)
            retired |= _built_at(git, commit, pins).intersection(suspects)
    return retired


def _built_at(git: Git, commit: str, pins: Pins) -> set[str]:
    with contextlib.suppress(UsageError):  # a version that could not be read built nothing
        config = Config(pins.ini, os.environ, pins, read=partial(data_files.from_tree, git, commit))
        return {name for name, recipe in config.recipes.items() if recipe.dockerfile}
    return set()
