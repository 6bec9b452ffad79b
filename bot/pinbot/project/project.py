"""A repository with its INI, and the services that it reaches."""

from __future__ import annotations

import contextlib
import os
import sys
from collections.abc import Collection
from functools import partial
from pathlib import Path

from pinbot.core.bases import Scope
from pinbot.core.branch_rules import Rule
from pinbot.core.config.config import Config
from pinbot.core.config.settings import parse_bases
from pinbot.core.config.slips import config_warnings
from pinbot.core.oci.manifest import Image
from pinbot.core.oci.reference import Reference, Repository
from pinbot.core.provenance import Provenance
from pinbot.core.validation import gates
from pinbot.errors import UsageError
from pinbot.project import data_files
from pinbot.project.bases import Bases
from pinbot.project.history import History
from pinbot.project.images import ImageReader
from pinbot.project.location import USUAL_PATHS, Location
from pinbot.project.pin_files import PinFiles, PinLookups
from pinbot.report import progress
from pinbot.services.git.remote import Remote
from pinbot.services.git.repository import Git
from pinbot.services.github.address import Address, address_of, find_token
from pinbot.services.github.client import GitHub
from pinbot.services.github.rules import branch_rules
from pinbot.services.registry.client import Registry
from pinbot.services.registry.credentials import docker_config
from pinbot.util.parallel import Once, once_property
from pinbot.util.text import first_few

_BOT = "github-actions[bot]", "41898282+github-actions[bot]@users.noreply.github.com"


class Project:
    def __init__(self, file: str | None, base: str | None = None) -> None:
        """`base` is the command line's base branch, which overrides the setting."""
        self.location = Location(file)
        self.root = Path(self.location.root)
        self.git = Git(self.root)
        self.config = Config(self.location.read(), os.environ, read=partial(data_files.from_work_tree, self.git))
        gates.require_known(self.config.recipes.values())
        for message, place in config_warnings(self.config).items():
            progress.warn(message, place)
        self.settings = self.config.settings
        self.registry = Registry(self.docker_config, self.settings.insecure)
        self.images = ImageReader(self.registry)
        self.history = History(self.location, self.git, lambda: self.remote.unshallow())
        self.local_history = History(self.location, self.git)  # which fetches nothing into a shallow clone
        self._pin_lookups = PinLookups(self.history, self.registry)
        listed = parse_bases(base) if base else self.settings.bases
        self.bases = Bases(self.git, listed, lambda: self.remote if self.address else None)
        self._rules: Once[list[Rule]] = Once()

    @property
    def base(self) -> str:
        """The branch that this run proposes against. With none listed, the remote is asked for its default."""
        return self.bases.current

    @property
    def scope(self) -> Scope:
        """The base branch and the INI, which together have one bot branch and pull request."""
        ini = self.location.in_repository
        usual = next((path for path in USUAL_PATHS if (self.root / path).exists()), None)
        return Scope.of(self.base, ini, is_usual=ini == usual)

    @property
    def branch(self) -> str:
        """The branch that is checked out, or that a detached HEAD in Actions stands for. Else empty."""
        return self.bases.checkout.branch

    @property
    def is_on_base(self) -> bool:
        """Whether a base branch is checked out, as is assumed when unsure. Never in CI for a pull request."""
        return self.bases.is_checked_out

    def image(self, reference: Reference) -> Image | None:
        """Return an image from its registry, as it was when this run first asked."""
        return self.images.get(reference)

    def pin_files(
        self,
        revision: str | None = None,
        uncommitted: Collection[str] = (),
        *,
        offline: bool = False,
        config: Config | None = None,
    ) -> PinFiles:
        """Return the pins and their copies in a commit or a tree, or else the work tree. `config` is that tree's."""
        lookups = PinLookups(self.local_history, None) if offline else self._pin_lookups
        return PinFiles(self.location, self.git, revision, config or self.config, lookups, uncommitted)

    def note_production(self, config: Config) -> None:
        """Use production's login for the repositories of another tree's recipes too."""
        self._production.update(_production_of(config))

    def require_committed_ini(self) -> None:
        """Raise an error unless HEAD has the work tree's INI and data files."""
        ini = self.location.in_repository
        if self.git.read(self.git.head.id, ini) is None or self.git.uncommitted(ini):
            raise UsageError(
                f"{self.location.shown} is not committed", "commit or stash it: pinbot works on top of HEAD"
            )
        if self.uncommitted_data:
            raise UsageError(
                f"not committed: {first_few(self.uncommitted_data, 5)}",
                "commit or stash first: recipes take values from there, and pinbot works on top of HEAD",
            )

    @once_property
    def uncommitted_data(self) -> list[str]:
        return data_files.not_committed(self.git, self.config.data_files)

    @once_property
    def address(self) -> Address | None:
        return address_of(Remote(self.git).url)

    @once_property
    def token(self) -> str:
        return find_token(self.address) if self.address else ""

    @once_property
    def remote(self) -> Remote:
        remote = Remote(self.git)
        if self.address and (token := os.environ.get("PINBOT_PUSH_TOKEN") or self.token):
            remote.authorize(self.address.server, token)
        return remote

    @once_property
    def github(self) -> GitHub | None:
        return self._github_with(self.token)

    @once_property
    def pusher(self) -> GitHub | None:
        """GitHub, as the token that git pushes with sees it."""
        token = os.environ.get("PINBOT_PUSH_TOKEN", "").strip()
        return self._github_with(token) if token else self.github

    def _github_with(self, token: str) -> GitHub | None:
        if not self.address:
            return None
        return GitHub(self.address, token)

    def rules(self, branch: str) -> list[Rule]:
        """Return the rules that GitHub shows for a branch."""
        if not (pusher := self.pusher):
            return []
        return self._rules.get(branch, lambda: branch_rules(pusher, branch).rules)

    @once_property
    def author(self) -> tuple[str, str]:
        own = self.git.setting("user.name"), self.git.setting("user.email")
        return self.settings.author or (own if all(own) else _BOT)

    @once_property
    def logs(self) -> Path:
        return Path(self.git.text("rev-parse", "--absolute-git-dir"), "pinbot", "logs")

    @once_property
    def provenance(self) -> Provenance:
        """Who runs this process, where and how. It has no time."""
        user = self.git.setting("user.name") or os.environ.get("USER", "")
        return Provenance.of_process(os.environ, user, os.uname().nodename, sys.argv[1:])

    def docker_config(self, repository: Repository) -> str:
        """Return the Docker config folder that has the login for a repository."""
        second = os.environ.get("PINBOT_PRODUCTION_DOCKER_CONFIG")
        return second if second and repository in self._production else docker_config()

    @once_property
    def _production(self) -> set[Repository]:
        return _production_of(self.config)


def _production_of(config: Config) -> set[Repository]:
    found = {pin.repository for name, pin in config.pinned.items() if not config.is_staged(name)}
    for name in config.recipes:
        with contextlib.suppress(UsageError):
            found.add(config.production(name).repository)
    return found
