"""Tells whether a remote is on GitHub, and finds the token for it."""

import os
import re
import shutil
from typing import NamedTuple
from urllib.parse import urlsplit

from pinbot.services.programs import run_program
from pinbot.util import limits
from pinbot.util.secrets import conceal

WORKFLOWS = ".github/workflows"


class Address(NamedTuple):
    api: str
    server: str  # as git reaches it over HTTP
    repository: str  # owner/name


def address_of(remote_url: str) -> Address | None:
    """Return a remote's GitHub address, or None unless its host is github.com or that of $GITHUB_API_URL."""
    url = re.fullmatch(r"(?:(\w+)://)?(?:[^@/]+@)?([^:/]+)(:\d+(?=/))?[:/]+([\w.-]+/[\w.-]+?)(?:\.git)?/?", remote_url)
    if not url:
        return None
    scheme, host, port, repository = url[1], url[2].lower(), url[3] or "", url[4]
    api = os.environ.get("GITHUB_API_URL", "").rstrip("/") or "https://api.github.com"
    if urlsplit(api).hostname not in (host, f"api.{host}"):
        return Address("https://api.github.com", "https://github.com", repository) if host == "github.com" else None
    return Address(api, f"{scheme}://{host}{port}" if scheme in ("http", "https") else f"https://{host}", repository)


def find_token(address: Address) -> str:
    token = os.environ.get("GITHUB_TOKEN") or os.environ.get("GH_TOKEN") or ""
    if not token and shutil.which("gh"):
        command = ["gh", "auth", "token", "--hostname", urlsplit(address.server).netloc]
        token = run_program(command, limits.HELPER_SECONDS, "set GITHUB_TOKEN or GH_TOKEN", input="").stdout
    conceal(token)
    return token.strip()


def is_actions_token() -> bool:
    """Whether the token is a job's own, which only the action can tell."""
    return os.environ.get("PINBOT_ACTIONS_TOKEN") == "true"
