"""Opens a project: reads its INI, and makes the parts that commands hand out."""

import os
from dataclasses import replace
from pathlib import Path

from pinbot.core.config.settings import parse_bases
from pinbot.core.oci.reference import Repository
from pinbot.core.validation import gates
from pinbot.errors import UsageError
from pinbot.project import data_files
from pinbot.project.clone import Clone
from pinbot.project.history import History
from pinbot.project.images import ImageReader
from pinbot.project.location import Location
from pinbot.project.pin_files import PinFiles, PinLookups, TrackedIni
from pinbot.services.git.repository import Git
from pinbot.services.registry.client import Registry
from pinbot.services.registry.credentials import docker_config
from pinbot.util.parallel import once_property
from pinbot.util.text import first_few


class Project:
    def __init__(self, file: str | None, base: str | None = None) -> None:
        """`base` is the command line's base branch, which overrides the setting."""
        self.location = Location(file)
        self.root = Path(self.location.root)
        self.git = Git(self.root)
        self.config = data_files.config_in_work_tree(self.git, self.location.read())
        gates.require_known(self.config.recipes.values())
        self.config.refuse_misspelt_files()
        self.settings = self.config.settings
        self.registry = Registry(self.docker_config, self.settings.insecure)
        self.images = ImageReader(self.registry)
        self.history = History(self.location, self.git, lambda: self.clone.remote.unshallow())
        self.local_history = History(self.location, self.git)  # which fetches nothing into a shallow clone
        self.ini = TrackedIni(self.location, self.git, self.config, PinLookups(self.history, self.registry))
        self.clone: Clone = Clone(self.ini, self.history, parse_bases(base) if base else self.settings.bases)

    def pin_files(self, *, offline: bool) -> PinFiles:
        """Return the pins and their copies in the work tree. `offline` asks no registry about a copy."""
        return (replace(self.ini, lookups=PinLookups(self.local_history, None)) if offline else self.ini).pin_files()

    def require_committed_ini(self) -> None:
        """Raise an error unless HEAD has the work tree's INI and data files."""
        if dirty := data_files.not_committed(self.git, [self.location.in_repository]) or self.uncommitted_data:
            raise UsageError(f"not committed: {first_few(dirty, 5)}", "commit or stash first: pinbot works on HEAD")

    @once_property
    def uncommitted_data(self) -> list[str]:
        return data_files.not_committed(self.git, self.config.data_files)

    def docker_config(self, repository: Repository) -> str:
        """Return the Docker config folder that has the login for a repository."""
        second = os.environ.get("PINBOT_PRODUCTION_DOCKER_CONFIG")
        return second if second and repository in self.ini.production else docker_config()
