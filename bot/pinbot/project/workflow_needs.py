"""What an INI asks of its workflows, and what the files that pinbot wrote lack of it."""

import json
import os
import posixpath
import re
from collections.abc import Iterator

from pinbot.core.config.config import Config
from pinbot.core.config.fields import ENVIRONMENT
from pinbot.errors import Place
from pinbot.project.workflow_files import ALIASES, AUTOMERGE, BUMP, IMAGES, SETUP, WAVES, WorkflowFolder
from pinbot.services.cosign import PASSWORD
from pinbot.services.github.address import WORKFLOWS
from pinbot.util.text import first_few, one_line

UPDATE_HELP = "run 'pinbot init --update', and commit the result"

_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")  # of a variable or a secret on GitHub
_GIVEN = re.compile(r"(GITHUB|RUNNER)_.*|PINBOT_(REGISTRY|FILE|RECEIPTS|LOGIN)|DOCKER_CONFIG|HOME", re.IGNORECASE)


class WorkflowNeeds:
    def __init__(self, config: Config, folder: WorkflowFolder) -> None:
        settings, recipes = config.settings, config.recipes.values()
        optional = {ALIASES: any(recipe.aliases for recipe in recipes), AUTOMERGE: settings.automerge}
        self.kinds = [BUMP, IMAGES, WAVES, *(kind for kind, is_wanted in optional.items() if is_wanted)]
        self.branches = [branch_filter(base) for base in settings.bases]
        self.pin_paths = [_path_filter(folder.ini_path), *sorted(map(_path_filter, config.data_files))]
        built_from = _folder_filters(config)
        self.paths = ["**"] if "**" in built_from else [*self.pin_paths, *built_from]  # a push to one starts a bump
        self.uses_artifacts = settings.trust == "own"

        entries = [item for section in config.ini.sections for item in section.entries.items()]
        read = {use[1] for key, entry in entries if key != "run" for use in ENVIRONMENT.finditer(entry.value)}
        read |= set(re.findall(r"\benv\.(\w+)", folder.setup or ""))
        self.variables = sorted(name for name in read if _NAME.fullmatch(name) and not _GIVEN.fullmatch(name))
        parts = [part for recipe in recipes for secret in recipe.secrets for part in secret.split(",")]
        self.build_secrets = sorted({part[4:] for part in parts if part[:4] == "env=" and _NAME.fullmatch(part[4:])})
        key = settings.signing.key if settings.signing.is_on else None
        is_secret = key and (key.is_file or key.variable)
        self.signing_secrets = [name for name in (PASSWORD, key.variable) if name] if key and is_secret else []
        self.setup_needs_id_token = "id-token: write" in (folder.setup or "")
        self.bump_needs_id_token = self.setup_needs_id_token or (settings.signing.is_on and not key)


def workflows_behind(folder: WorkflowFolder, config: Config) -> Iterator[tuple[Place, str]]:
    """Yield each generated workflow that is behind the INI, and why. It looks for text, so that edits do not count."""
    if not folder.own or any(file.is_of_later_release for file in folder.own.values()):
        return
    needs = WorkflowNeeds(config, folder)
    shown = os.path.relpath(folder.root / WORKFLOWS)
    places = {kind: Place(f"{shown}/{file.name}", 1) for kind, file in folder.own.items()}
    first = next(iter(places.values()))
    if not all(file.checksum for file in folder.own.values()):
        yield first, "the workflows are of an earlier release, and pass no receipts between their jobs"
        return
    missing = [f"the {kind} workflow" for kind in needs.kinds if kind not in folder.own]
    if missing := missing + ([SETUP] if folder.setup is None else []):
        yield first, f"the workflows are behind the INI: they lack {first_few(missing)}"
    for kind, file in folder.own.items():
        lacks = [what for what, text in _expected(kind, needs, config) if text not in file.body]
        if needs.uses_artifacts and "artifacts: false" in file.body:
            lacks.append("artifacts for receipts")
        if lacks:
            yield places[kind], one_line(f"the workflow is behind the INI: it lacks {first_few(lacks)}")


def _expected(kind: str, needs: WorkflowNeeds, config: Config) -> Iterator[tuple[str, str]]:
    """Yield each thing that a workflow of this kind should have, and the text that shows it."""
    if kind in (BUMP, ALIASES):
        paths = needs.paths if kind == BUMP else needs.pin_paths
        yield from ((f"the base branch {base}", json.dumps(base)) for base in needs.branches)
        yield from ((f"the path {path}", json.dumps(path)) for path in paths)
    if kind in needs.kinds:
        yield from ((f"the variable {name}", f" SET_{name}:") for name in needs.variables)
    if kind == WAVES:
        yield from ((f"the build secret {name}", f" SET_{name}:") for name in needs.build_secrets)
    if kind == AUTOMERGE:
        yield "the bot's branch", "'{}'".format(config.settings.branch.replace("'", "''"))
    if kind == BUMP:
        yield from ((f"the secret {name}", f" {name}:") for name in needs.signing_secrets)
        features = {
            ("alerts", "issues: write"): config.settings.alerts,
            ("access to the staging branch's checks", "checks: read"): config.settings.staging_branch,
            ("cosign", "cosign-installer"): config.settings.signing.is_on,
            ("an identity token", "id-token: write"): needs.bump_needs_id_token,
        }
        yield from (feature for feature, is_wanted in features.items() if is_wanted)


def branch_filter(base: str) -> str:
    """Return the filter pattern for an entry of `base`. To GitHub, `+` and `?` repeat the character before them."""
    return re.sub(r"^!|\+", r"\\\g<0>", base).replace("?", "*")


def _path_filter(path: str) -> str:
    """Return the filter pattern that matches only this path."""
    return re.sub(r"^!|[*?+[\\]", r"\\\g<0>", path)


def _folder_filters(config: Config) -> list[str]:
    """Return path filters for the outermost folders that images are built from."""
    folders = set()
    for recipe in config.recipes.values():
        if recipe.dockerfile:
            folders |= {recipe.context, posixpath.dirname(recipe.dockerfile) or ".", *recipe.contexts.values()}
    if "." in folders:
        return ["**"]
    outermost = [folder for folder in sorted(folders) if not any(folder.startswith(f"{other}/") for other in folders)]
    return [f"{_path_filter(folder)}/**" for folder in outermost]
