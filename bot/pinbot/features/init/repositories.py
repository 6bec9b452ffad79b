"""Chooses the staging and production repositories, from the pins or else from the remote."""

from __future__ import annotations

from collections.abc import Mapping

from pinbot.core.config.conventions import looks_like_staging, repository_for, usual_repository
from pinbot.core.oci.reference import Reference
from pinbot.services.git.remote import Remote
from pinbot.services.git.repository import Git
from pinbot.services.github.address import address_of


def default_staging(git: Git, pins: Mapping[str, Reference]) -> str:
    usual = usual_repository(pins)
    if not usual:
        return _on_github(git, "staging/{name}")
    # A sibling namespace counts only if the repository names it: it might be a stranger's.
    namespace = usual.rpartition("/")[0]
    is_named = namespace and git.files_holding([f"{namespace}staging"])
    return f"{namespace}staging/{{name}}" if is_named else f"{usual}-staging"


def default_production(git: Git, pins: Mapping[str, Reference]) -> str:
    return usual_repository(pins) or _on_github(git, "{dashed}")


def is_astray(name: str, pins: Mapping[str, Reference], usual: str) -> bool:
    """Whether a pin points at staging or at another image's repository, which its builds must not go to."""
    pin = pins.get(name)
    if not pin or pin.name == repository_for(usual, name).name:
        return False
    return looks_like_staging(pin) or any(pin.name == repository_for(usual, each).name for each in pins)


def _on_github(git: Git, template: str) -> str:
    address = address_of(Remote(git).url)
    if not address or address.server != "https://github.com":
        return ""
    return f"ghcr.io/{address.repository.lower()}/{template}"
