"""Fills in the bump workflow for a repository."""

from __future__ import annotations

import json
import posixpath
import re
from importlib import metadata, resources

from pinbot.core.bases import first_name
from pinbot.core.config.config import Config
from pinbot.core.oci.reference import Reference
from pinbot.errors import UsageError
from pinbot.project.location import USUAL_PATHS, Location
from pinbot.services.git.repository import Git

WORKFLOW = ".github/workflows/bump.yml"


def workflow_for(location: Location, config: Config, action: str | None) -> str:
    action = action or _installed_from()
    if not re.fullmatch(r"\./[\w./-]*|[\w.-]+/[\w./-]+@[\w./-]+", action):
        raise UsageError(
            "the workflow needs to know where pinbot's action is",
            "add --action OWNER/pinbot@COMMIT, or --action ./PATH for a copy inside this repository",
        )
    recipes, ini = config.recipes.values(), location.in_repository
    folders = {
        folder
        for recipe in recipes
        if recipe.dockerfile
        for folder in (recipe.context, posixpath.dirname(recipe.dockerfile) or ".")
    }
    outermost = [folder for folder in sorted(folders) if not any(folder.startswith(f"{other}/") for other in folders)]
    host = next((Reference(recipe.staging).repository.host for recipe in recipes if recipe.staging), "ghcr.io")
    values = {
        "action": action,
        "base": json.dumps(first_name(config.settings.bases) or Git(location.root).default_branch()),
        "paths": json.dumps(["**"] if "." in folders else [ini, *(f"{folder}/**" for folder in outermost)]),
        "registry": "format('ghcr.io/{0}', github.repository)" if host == "ghcr.io" else f"'{host}'",
        "env": "" if ini in USUAL_PATHS else f"\n  PINBOT_FILE: {json.dumps(ini)}",
    }
    template = resources.files("pinbot").joinpath("data/bump.yml").read_text()
    return re.sub(r"@@(\w+)@@", lambda slot: values[slot[1]], template)


def _installed_from() -> str:
    """OWNER/REPOSITORY@COMMIT, if pinbot was installed from a repository on GitHub."""
    records = (each.read_text("direct_url.json") for each in metadata.distributions(name="pinbot"))
    origin = json.loads(next(filter(None, records), "{}"))
    repository = re.search(r"github\.com[/:]([\w.-]+/[\w.-]+?)(?:\.git)?/?$", origin.get("url", ""))
    commit = origin.get("vcs_info", {}).get("commit_id")
    return f"{repository[1]}@{commit}" if repository and commit else ""
