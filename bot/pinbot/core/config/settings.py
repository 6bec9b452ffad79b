"""The `[pinbot]` section, with its keys for signing and for copies of the pins."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from pinbot.core import formats
from pinbot.core.bases import is_listed
from pinbot.core.config.fields import Fields, ini_key, keys_of, normal_path
from pinbot.core.config.recipes import Recipe
from pinbot.core.oci.reference import Reference, split_host
from pinbot.core.pins.edits import SharedTag
from pinbot.core.pins.mentions.split import BareKey
from pinbot.core.pins.values import Pins
from pinbot.errors import Place, UsageError, suggest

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
    """A signing key, as cosign's --key takes it. A file's path starts at the repository's root."""

    address: str

    def __str__(self) -> str:
        return self.address

    @property
    def is_file(self) -> bool:
        return "://" not in self.address and not self.address.startswith("pkcs11:")

    @property
    def variable(self) -> str:
        """The environment variable that holds the key, if any."""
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


def _read_author(fields: Fields, key: str) -> tuple[str, str] | None:
    author = re.fullmatch(r"([^<>\n]+?)\s*<([^<>\s]+)>", fields.text(key))
    if fields.text(key) and not author:
        raise fields.error(key, "it is not a name and an address", "write it as: Name <address>")
    return (author[1], author[2]) if author else None


def _read_branch(fields: Fields, key: str) -> str:
    branch = fields.text(key)
    if branch and not _BRANCH.fullmatch(branch):
        raise fields.error(key, f"'{branch}' cannot name a branch", _BRANCH_HELP)
    return branch


def _read_hosts(fields: Fields, key: str) -> list[str]:
    return [host.lower() for host in fields.words(key, r"[\w.:\[\]-]+", "hosts, as HOST[:PORT]")]


def _read_mirrors(fields: Fields, key: str) -> dict[str, str]:
    """Return each host's mirror. One that is empty, as from an unset variable, leaves the host without."""
    mirrors = {}
    for item in fields.items(key):
        host, equals, mirror = (part.strip().rstrip("/").lower() for part in item.partition("="))
        names = [f"{each}/image" for each in (host, mirror or host)]
        is_sound = all(re.fullmatch(r"[\w.:\[\]-]+(/[\w.-]+)+", name) and split_host(name)[0] for name in names)
        if not equals or "/" in host or not is_sound:
            help = "write HOST=MIRROR with no scheme and no login, as in docker.io=mirror.example.com/hub"
            raise fields.error(key, "a line is not a host and its mirror", help)
        host = Reference(names[0]).repository.host
        if host in mirrors:
            raise fields.error(key, f"{host} is named twice", "keep one mirror for each host")
        mirrors[host] = mirror
    return mirrors


def _read_automerge(fields: Fields, key: str) -> str:
    is_off = fields.text(key).lower() in (*_OFF, "0")
    return "" if is_off else fields.choice(key, ("no", "squash", "rebase", "merge"))


@dataclass(frozen=True, kw_only=True)
class Settings:
    """All of the section but the defaults that it gives to recipes."""

    bases: list[str] = ini_key([], None, "base")  # names and globs of base branches; none stands for the default one
    branch: str = ini_key(formats.BUMP_BRANCH, _read_branch)
    staging_branch: str = ini_key("", _read_branch)
    labels: list[str] = ini_key([], Fields.items)
    reviewers: list[str] = ini_key([], lambda fields, key: [name.removeprefix("@") for name in fields.words(key)])
    author: tuple[str, str] | None = ini_key(None, _read_author)  # name and email
    signoff: bool = ini_key(False, Fields.yes_or_no)
    required_checks: list[str] = ini_key([], Fields.items)
    staging_timeout: float = ini_key(5 * 3600, Fields.seconds)
    copies: list[str] = ini_key([], lambda fields, key: list(map(normal_path, fields.items(key))))
    copies_place: Place
    insecure: list[str] = ini_key([], _read_hosts)
    mirrors: dict[str, str] = ini_key({}, _read_mirrors)  # by host
    keep: float = ini_key(90 * 86400, Fields.seconds)
    automerge: str = ini_key("", _read_automerge)  # the merge method, if any
    alerts: bool = ini_key(False, Fields.yes_or_no)
    trust: str = ini_key("own", lambda fields, key: fields.choice(key, ("own", "staging")) or "own")
    signing: Signing

    def mirrored(self, base: Reference) -> Reference:
        """Return where to read a base image: at its host's mirror, if there is one."""
        host, path = base.repository
        return base._replace(name=f"{self.mirrors[host]}/{path}") if self.mirrors.get(host) else base


SETTING_KEYS = keys_of(Settings, "staging", "production", "tag", "copies.", "sign", "verify")


def read_settings(fields: Fields) -> Settings:
    bases = fields.words("base", r"\S+")
    for base in bases:
        if not _is_branch_pattern(base):
            raise fields.error("base", f"'{base}' cannot name a branch", _BRANCH_HELP)
    values = fields.read(SETTING_KEYS)
    settings = Settings(**values, bases=bases, copies_place=fields.place("copies"), signing=_read_signing(fields))
    for own in (settings.branch, settings.staging_branch):
        if is_listed(own, bases):
            raise fields.error("base", f"'{own}' is named twice", _TWICE_HELP)
    if settings.staging_branch == settings.branch:
        raise fields.error("staging_branch", f"'{settings.branch}' is named twice", _TWICE_HELP)
    if settings.staging_branch and not settings.required_checks:
        help = "name the checks that must pass, as GitHub lists them on a commit: 'required_checks: build, tests'"
        raise fields.error("staging_branch", "nothing says when its CI is complete", help)
    return settings


def parse_bases(text: str) -> list[str]:
    """Return the base branches that --base names. It is spelled as the setting is."""
    bases = text.replace(",", " ").split()
    if not bases or not all(map(_is_branch_pattern, bases)):
        raise UsageError(f"--base: '{text}' cannot name a branch", _BRANCH_HELP)
    return bases


def _is_branch_pattern(word: str) -> bool:
    return bool(_BRANCH.fullmatch(_WILDCARD.sub("x", word)))


def _read_signing(fields: Fields) -> Signing:
    for name in ("sign", "verify"):
        if "-----BEGIN" in fields.expanded(name):
            raise fields.error(name, "it holds a key itself", _KEY_HELP)
        if name in fields.entries and not fields.expanded(name).strip(" \n,\"'"):
            raise fields.error(name, "it is empty", f"{_KEY_HELP}; to turn it off, write '{name}: no'")
    sign = fields.text("sign")
    if sign.lower() in _ON:
        raise fields.error("sign", "it does not say with what", f"write 'keyless'; or {_KEY_HELP}")
    is_on = sign.lower() not in _OFF
    key = _parse_key(fields, "sign", sign) if is_on and sign.lower() != "keyless" else None
    trusted = [_parse_signer(fields, item) for item in fields.items("verify") if item.lower() not in _OFF]
    return Signing(is_on, key, trusted, fields.place("sign"), fields.place("verify"))


def _parse_signer(fields: Fields, item: str) -> Signer:
    if item.lower() in (*_ON, "keyless"):
        example = "https://github.com/OWNER/REPOSITORY/.github/workflows/*@refs/heads/main"
        raise fields.error("verify", "it does not say whom to trust", f"name a public key, or an identity: {example}")
    subject, *rest = item.split()
    if not _IDENTITY.fullmatch(subject):
        return _parse_key(fields, "verify", item)
    if not rest and subject.startswith("https://github.com/"):
        return Identity(subject, ACTIONS_ISSUER)
    if len(rest) != 1 or not rest[0].startswith(("https://", "http://")):
        raise fields.error("verify", f"'{subject}' needs one issuer after it", _IDENTITY_HELP)
    return Identity(subject, rest[0])


def _parse_key(fields: Fields, name: str, text: str) -> Key:
    if "pin-value=" in text:
        raise fields.error(name, "its PIN would be on a command line", "put that in $COSIGN_PKCS11_PIN")
    if re.search(r"\s[#;]", text) or (text.startswith("env://") and not re.fullmatch(r"env://[A-Za-z_]\w*", text)):
        raise fields.error(name, f"cannot use '{text}'", _KEY_HELP)
    return Key(text)


def read_bare_copies(
    fields: Fields, pins: Pins, images: Mapping[str, Recipe], shared_tags: Mapping[str, SharedTag]
) -> list[BareCopy]:
    """Read the `copies.NAME` keys, which say where a file holds a pin's tag or digest without its repository."""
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
            pattern = normal_path(path)
            if (pattern, key) in found:
                raise fields.error(setting, f"{item} is named twice", _ONE_PIN)
            bare = BareKey(key, pin, variable, images[pin].moving_tag)
            found[pattern, key] = BareCopy(pattern, bare, fields.place(setting))
    return list(found.values())
