"""The `[pinbot]` section."""

from __future__ import annotations

import posixpath
import re
from dataclasses import dataclass

from pinbot.core import formats
from pinbot.core.config.fields import Fields
from pinbot.errors import Place

SETTING_KEYS = (
    *("staging", "production", "tag", "branch", "base", "labels", "reviewers", "author", "signoff"),
    *("staging_branch", "required_checks", "staging_timeout", "copies", "insecure"),
)


@dataclass(frozen=True)
class Settings:
    """All of it but the defaults that it gives to recipes."""

    branch: str
    base: str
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


def read_settings(fields: Fields) -> Settings:
    author = re.fullmatch(r"([^<>\n]+?)\s*<([^<>\s]+)>", fields.text("author"))
    if fields.text("author") and not author:
        raise fields.error("author", "it is not a name and an address", "write it as: Name <address>")
    branches = {key: fields.text(key) for key in ("base", "staging_branch")}
    branches["branch"] = fields.text("branch", formats.BUMP_BRANCH)
    for key, branch in branches.items():
        if branch and not re.fullmatch(r"(?!.*(\.\.|\.lock$|\.$))\w[\w.+-]*(/\w[\w.+-]*)*", branch):
            raise fields.error(key, f"'{branch}' cannot name a branch", "use letters, digits, '/', '.' and '-'")
        if branch and list(branches.values()).count(branch) > 1:
            raise fields.error(key, f"'{branch}' is named twice", "pinbot rewrites its branches; give each its own")
    return Settings(
        **branches,
        labels=fields.items("labels"),
        reviewers=[name.removeprefix("@") for name in fields.words("reviewers")],
        author=(author[1], author[2]) if author else None,
        signoff=fields.choice("signoff", ("yes", "no"), "no") == "yes",
        required_checks=fields.items("required_checks"),
        staging_timeout=fields.seconds("staging_timeout", 5 * 3600),
        copies=[posixpath.normpath(pattern.replace("\\", "/")) for pattern in fields.items("copies")],
        copies_place=fields.place("copies"),
        insecure=[host.lower() for host in fields.words("insecure", r"[\w.:\[\]-]+", "hosts, as HOST[:PORT]")],
    )
