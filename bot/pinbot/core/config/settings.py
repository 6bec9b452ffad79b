"""The `[pinbot]` section."""

from __future__ import annotations

import posixpath
import re
from dataclasses import dataclass

from pinbot.core import formats
from pinbot.core.bases import is_listed
from pinbot.core.config.fields import Fields
from pinbot.core.config.signing import Signing, read_signing
from pinbot.errors import Place, UsageError

SETTING_KEYS = (
    *("staging", "production", "tag", "branch", "base", "labels", "reviewers", "author", "signoff"),
    *("staging_branch", "required_checks", "staging_timeout", "copies", "copies.", "insecure", "keep"),
    *("sign", "verify"),
    *("automerge", "alerts"),
)

_BRANCH = re.compile(r"(?!.*(\.\.|\.lock$|\.$))\w[\w.+-]*(/\w[\w.+-]*)*")
_WILDCARD = re.compile(r"\*+|\?|\[\^?[\w.-]+\]")
_BRANCH_HELP = "use letters, digits, '/', '.' and '-'"
_TWICE_HELP = "pinbot rewrites its branches; give each its own"


@dataclass(frozen=True)
class Settings:
    """All of it but the defaults that it gives to recipes."""

    branch: str
    bases: list[str]  # names and globs; none stands for the default branch
    labels: list[str]
    reviewers: list[str]
    author: tuple[str, str] | None  # name and email
    signoff: bool
    staging_branch: str
    required_checks: list[str]
    staging_timeout: float
    copies: list[str]
    copies_place: Place
    insecure: list[str]
    keep: float  # seconds
    automerge: str  # the merge method, if any
    alerts: bool
    signing: Signing


def read_settings(fields: Fields) -> Settings:
    author = re.fullmatch(r"([^<>\n]+?)\s*<([^<>\s]+)>", fields.text("author"))
    if fields.text("author") and not author:
        raise fields.error("author", "it is not a name and an address", "write it as: Name <address>")
    bases = _read_bases(fields)
    branch = _read_branch(fields, "branch", formats.BUMP_BRANCH)
    staging_branch = _read_branch(fields, "staging_branch")
    for own in (branch, staging_branch):
        if is_listed(own, bases):
            raise fields.error("base", f"'{own}' is named twice", _TWICE_HELP)
    if staging_branch == branch:
        raise fields.error("staging_branch", f"'{branch}' is named twice", _TWICE_HELP)
    if staging_branch and not fields.items("required_checks"):
        help = "name the checks that must pass, as GitHub lists them on a commit: 'required_checks: build, tests'"
        raise fields.error("staging_branch", "nothing says when its CI is complete", help)
    return Settings(
        branch=branch,
        bases=bases,
        staging_branch=staging_branch,
        labels=fields.items("labels"),
        reviewers=[name.removeprefix("@") for name in fields.words("reviewers")],
        author=(author[1], author[2]) if author else None,
        signoff=fields.choice("signoff", ("yes", "no"), "no") == "yes",
        required_checks=fields.items("required_checks"),
        staging_timeout=fields.seconds("staging_timeout", 5 * 3600),
        copies=[posixpath.normpath(pattern.replace("\\", "/")) for pattern in fields.items("copies")],
        copies_place=fields.place("copies"),
        insecure=[host.lower() for host in fields.words("insecure", r"[\w.:\[\]-]+", "hosts, as HOST[:PORT]")],
        keep=fields.seconds("keep", 90 * 86400),
        automerge=_read_automerge(fields),
        alerts=read_alerts(fields),
        signing=read_signing(fields),
    )


def read_alerts(fields: Fields) -> bool:
    return fields.choice("alerts", ("yes", "no"), "no") == "yes"


def parse_bases(text: str) -> list[str]:
    """The value of --base, which is spelled as the setting is."""
    bases = text.replace(",", " ").split()
    if not bases or not all(map(_is_base, bases)):
        raise UsageError(f"--base: '{text}' cannot name a branch", _BRANCH_HELP)
    return bases


def _read_automerge(fields: Fields) -> str:
    if fields.text("automerge", "no").lower() in ("no", "false", "off", "0"):
        return ""
    return fields.choice("automerge", ("no", "squash", "rebase", "merge"))


def _read_bases(fields: Fields) -> list[str]:
    bases = fields.words("base", r"\S+")
    for base in bases:
        if not _is_base(base):
            raise fields.error("base", f"'{base}' cannot name a branch", _BRANCH_HELP)
    return bases


def _is_base(word: str) -> bool:
    return bool(_BRANCH.fullmatch(_WILDCARD.sub("x", word)))


def _read_branch(fields: Fields, key: str, default: str = "") -> str:
    branch = fields.text(key, default)
    if branch and not _BRANCH.fullmatch(branch):
        raise fields.error(key, f"'{branch}' cannot name a branch", _BRANCH_HELP)
    return branch
