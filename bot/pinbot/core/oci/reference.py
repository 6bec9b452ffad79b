"""Image references: `[host[:port]/]path[:tag][@digest]`."""

from __future__ import annotations

import re
from typing import NamedTuple

from pinbot.errors import Place, UsageError

DOCKER_HUB = "docker.io"

_HOST = r"(?:[a-zA-Z0-9](?:[a-zA-Z0-9.-]*[a-zA-Z0-9])?|\[[0-9a-fA-F:]+\])(?::[0-9]{1,5})?"
_COMPONENT = r"[a-z0-9]+(?:(?:\.|__?|-+)[a-z0-9]+)*"
# The `user:password@` before a host. It is tried once in each part of the text, so it takes linear time.
_LOGIN = r"(?<![^/@])[^/@:]*+:[^/@]*+@(?!sha)"
TAG = r"[A-Za-z0-9_][A-Za-z0-9_.-]{0,127}"
DIGEST = r"sha256:[0-9a-f]{64}|sha512:[0-9a-f]{128}"


class Repository(NamedTuple):
    """A repository in the one spelling that its registry knows it by."""

    host: str
    path: str

    def __str__(self) -> str:
        return f"{self.host}/{self.path}"


class Reference(NamedTuple):
    """A reference that keeps the spelling it was written in."""

    name: str
    tag: str = ""
    digest: str = ""

    @classmethod
    def parse(cls, text: str, place: Place | None = None) -> Reference:
        rest, at, digest = text.partition("@")
        name, colon, tag = rest.rpartition(":")
        if not colon or "/" in tag:  # then any colon belongs to the host
            name, colon, tag = rest, "", ""
        help = "write it as [HOST/]NAME[:TAG][@DIGEST]"
        if "://" in text:
            fault = "it starts with a URL scheme"
        elif "\n" in text or "\r" in text:
            fault = "it runs over several lines, as an indented line continues the one above"
            help = "unindent the line below it"
        elif "${" in text:
            fault, help = "it holds '$'", f"{help}; in a pin, a variable is %(name)s"
        elif stray := re.search(r"""[^!-~]|["'#;,$]""", text):
            fault = f"it holds {'a space' if stray[0].isspace() else ascii(stray[0])}"
        elif at and not re.fullmatch(DIGEST, digest):
            fault = "a digest is 'sha256:' and 64 lower-case hex digits"
        elif colon and not re.fullmatch(TAG, tag):
            fault = "a tag is 1 to 128 letters, digits, '_', '.' or '-', and starts with neither '.' nor '-'"
        else:
            fault = _fault_in_name(name)
        if fault:
            shown = re.sub(_LOGIN, "***@", text)[:300]
            raise UsageError(f"{shown!r} is not an image reference: {fault}", help, place)
        return cls(name, tag, digest)

    def __str__(self) -> str:
        return self.name + (self.tag and f":{self.tag}") + (self.digest and f"@{self.digest}")

    @property
    def repository(self) -> Repository:
        host, path = split_host(self.name)
        host = (host or DOCKER_HUB).lower()
        if host in (DOCKER_HUB, "index.docker.io", "registry-1.docker.io"):
            return Repository(DOCKER_HUB, path if "/" in path else f"library/{path}")
        return Repository(host, path)

    @property
    def version(self) -> str:
        """The digest, or else the tag, or else `latest`: what a registry is asked for."""
        return self.digest or self.tag or "latest"

    @property
    def label(self) -> str:
        """The tag, or else the start of the digest: the version as a person is shown it."""
        return self.tag or self.digest[:19] or "latest"

    def at(self, digest: str) -> Reference:
        return Reference(self.name, digest=digest)

    def tagged(self, tag: str) -> Reference:
        return Reference(self.name, tag)

    def in_form_of(self, other: Reference | None) -> Reference:
        """Return this reference with a tag, a digest or both, as `other` has them."""
        if other is None:
            return self
        if not other.digest:
            return self.tagged(self.tag) if self.tag else self
        return self.at(self.digest) if self.digest and not other.tag else self


def split_host(name: str) -> tuple[str | None, str]:
    first, slash, rest = name.partition("/")
    if slash and (first == "localhost" or "." in first or ":" in first or first != first.lower()):
        return first, rest
    return None, name


def _fault_in_name(name: str) -> str:
    host, path = split_host(name)
    if len(name) > 255:
        return "its name is longer than 255 characters"
    if host is not None and not re.fullmatch(_HOST, host):
        return "its host is malformed"
    if not all(re.fullmatch(_COMPONENT, component) for component in path.split("/")):
        return "a name is lower-case letters and digits, joined by '.', '_', '-' or '/'"
    if len(name) == 64 and not name.strip("0123456789abcdef"):
        return "64 hex digits are an image ID"
    return ""
