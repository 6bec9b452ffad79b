"""The credentials that this process has seen, so that no output shows them."""

import os
import re

# Hiding every "a" or "yes" would garble the output, and give such a secret away in the process.
_SHORTEST = 6

_PIECES = (  # of a line of a secret file
    r"""(?m)[=:]\s*["']?(.+?)["',;\s]*$""",  # all that follows a key
    r"""[^\s"']+""",  # a word, or what is in quotes
    r"""(?<![\w.+/~%-])(?![A-Za-z_]+["']?\s*[=:])[\w.+/~%-]+""",  # a part of one, unless it is a key
    r"(?<=://)[^\s:@/]+(?=\S*@)",  # a URL's user, which may be a token
)

_secrets: set[str] = set()
_in_logs: dict[str, str] = {}


def conceal(secret: str | None) -> None:
    """Keep a credential out of everything that passes through `masked` from now on."""
    lines = [line.strip() for line in (secret or "").splitlines()]
    _secrets.update(line for line in lines if len(line) >= _SHORTEST)


def conceal_in_logs(value: str, mask: str) -> None:
    """Show `mask` for a value in what builds and checks print. Unlike `conceal`, spare pinbot's own messages."""
    lines = [line.strip() for line in value.splitlines()]
    _in_logs.update({line: mask for line in lines if len(line) >= _SHORTEST})


def conceal_file(text: str) -> None:
    """Conceal a secret that has parts, since a build may print just one, such as the token of an `.npmrc`."""
    conceal(text)
    for pattern in _PIECES:
        conceal_in_logs("\n".join(re.findall(pattern, text)), "***")


def conceal_environment() -> None:
    """Conceal the variables that look like credentials, before showing text of unknown origin."""
    for name, value in os.environ.items():
        if re.search("TOKEN|PASSWORD|SECRET", name, re.IGNORECASE):
            conceal(value)


def without_logins(text: str) -> str:
    """Return the text without the `user:password@` of its URLs, such as a remote's or a proxy's."""
    return re.sub(r"://[^/\s]+@", "://***@", text)


def masked_log(text: str) -> str:
    """Return a build's or a check's output without any value that was concealed."""
    masks = dict.fromkeys(_secrets.copy(), "***") | _in_logs
    for value in sorted(masks, key=len, reverse=True):
        text = text.replace(value, masks[value])
    return text


def masked(text: str) -> str:
    """Return the text with `***` for each concealed credential."""
    for secret in sorted(_secrets.copy(), key=len, reverse=True):
        text = text.replace(secret, "***")
    return text
