"""The `[pinbot]` section."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from pinbot.core import formats
from pinbot.core.bases import is_listed
from pinbot.core.config.fields import Fields
from pinbot.core.config.recipes import Recipe
from pinbot.core.pins.edits import SharedTag
from pinbot.core.pins.mentions.split import BareKey
from pinbot.core.pins.values import Pins
from pinbot.errors import Place, UsageError, suggest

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


ACTIONS_ISSUER = "https://token.actions.githubusercontent.com"

_OFF = ("", "no", "false", "off")
_ON = ("yes", "true", "on")
_IDENTITY = re.compile(r"(?:https?|spiffe)://\S+|[^\s/@]+@[^\s/@]+(?<!\.pub)(?<!\.pem)", re.IGNORECASE)
_KEY_HELP = "name a file, a variable as env://NAME, or a key in a KMS"
_IDENTITY_HELP = "write an identity and then its issuer, as in 'ci@example.com https://accounts.google.com'"


_ONE_PIN = "a value can be a copy of only one pin: give each image a key of its own, or call 'pinbot get NAME'"


class Key(NamedTuple):
    """As cosign's --key takes it. A file's path starts at the repository's root."""

    address: str

    def __str__(self) -> str:
        return self.address

    @property
    def is_file(self) -> bool:
        return "://" not in self.address and not self.address.startswith("pkcs11:")

    @property
    def variable(self) -> str:
        """The one that holds the key, if any."""
        return self.address.removeprefix("env://") if self.address.startswith("env://") else ""


class Identity(NamedTuple):
    """Whom a keyless signature's certificate names. In both parts, `*` stands for any text."""

    subject: str
    issuer: str

    def __str__(self) -> str:
        return self.subject


Signer = Key | Identity


class Signing(NamedTuple):
    is_on: bool  # whether promotion signs
    key: Key | None  # without one, it signs keyless
    trusted: list[Signer]  # `check` wants a signature of one of these
    sign_place: Place
    verify_place: Place


class BareCopy(NamedTuple):
    pattern: str  # a path, as in `copies`
    key: BareKey
    place: Place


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


def read_signing(fields: Fields) -> Signing:
    for name in ("sign", "verify"):
        if "-----BEGIN" in fields.expanded(name):
            raise fields.error(name, "it holds a key itself", _KEY_HELP)
        if name in fields.entries and not fields.expanded(name).strip(" \n,\"'"):
            raise fields.error(name, "it is empty", f"{_KEY_HELP}; to turn it off, write '{name}: no'")
    sign = fields.text("sign")
    if sign.lower() in _ON:
        raise fields.error("sign", "it does not say with what", f"write 'keyless'; or {_KEY_HELP}")
    is_on = sign.lower() not in _OFF
    key = _key(fields, "sign", sign) if is_on and sign.lower() != "keyless" else None
    trusted = [_signer(fields, item) for item in fields.items("verify") if item.lower() not in _OFF]
    return Signing(is_on, key, trusted, fields.place("sign"), fields.place("verify"))


def _signer(fields: Fields, item: str) -> Signer:
    if item.lower() in (*_ON, "keyless"):
        example = "https://github.com/OWNER/REPOSITORY/.github/workflows/*@refs/heads/main"
        raise fields.error("verify", "it does not say whom to trust", f"name a public key, or an identity: {example}")
    subject, *rest = item.split()
    if not _IDENTITY.fullmatch(subject):
        return _key(fields, "verify", item)
    if not rest and subject.startswith("https://github.com/"):
        return Identity(subject, ACTIONS_ISSUER)
    if len(rest) != 1 or not rest[0].startswith(("https://", "http://")):
        raise fields.error("verify", f"'{subject}' needs one issuer after it", _IDENTITY_HELP)
    return Identity(subject, rest[0])


def _key(fields: Fields, name: str, text: str) -> Key:
    if "pin-value=" in text:
        raise fields.error(name, "its PIN would be on a command line", "put that in $COSIGN_PKCS11_PIN")
    if re.search(r"\s[#;]", text) or (text.startswith("env://") and not re.fullmatch(r"env://[A-Za-z_]\w*", text)):
        raise fields.error(name, f"cannot use '{text}'", _KEY_HELP)
    return Key(text)


def read_bare_copies(
    fields: Fields, pins: Pins, images: Mapping[str, Recipe], shared_tags: Mapping[str, SharedTag]
) -> list[BareCopy]:
    """`fields` is the [pinbot] section."""
    first_members = {tag.variable: name for name, tag in reversed(list(shared_tags.items()))}
    found: dict[tuple[str, str], BareCopy] = {}
    for written in fields.family("copies"):
        setting, name = f"copies.{written}", pins.find(written) or written
        if name not in images and name not in first_members:
            help = suggest(written, [*images, *first_members])
            raise fields.error(setting, f"there is no pin or tag variable named '{written}'", help)
        pin = first_members.get(name, name)
        variable = shared_tags[pin] if name in first_members else None

        for item in fields.items(setting):
            path, _, key = item.rpartition("#")
            if not path.strip() or path != path.rstrip() or not re.fullmatch(r"[\w.-]+", key):
                raise fields.error(setting, f"cannot use '{item}'", "write PATH#KEY, as in ci/run.sh#IMAGE_TAG")
            pattern = posixpath.normpath(path.replace("\\", "/"))
            if (pattern, key) in found:
                raise fields.error(setting, f"{item} is named twice", _ONE_PIN)
            bare = BareKey(key, pin, variable, images[pin].moving_tag)
            found[pattern, key] = BareCopy(pattern, bare, fields.place(setting))
    return list(found.values())
