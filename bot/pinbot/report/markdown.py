"""Markdown in which text from users and images stays text: no markup, links or mentions."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from urllib.parse import quote

from pinbot.core.text import one_line

_JOINER = "\u2060"  # invisible, and it ends a mention


def unlinked(words: str) -> str:
    """Text that GitHub will not turn into a mention, a reference to an issue, an emoji or a link."""
    return re.sub(r"(?i)(@|#|\bgh-|:(?=[\w/+-])|\bwww)", rf"\1{_JOINER}", words)


def text(words: str, length: int = 400) -> str:
    return re.sub(r"([\\`*_\[\]<>|~&$])", r"\\\1", unlinked(one_line(words, length)))


def code(words: str) -> str:
    """In a code span, nothing has meaning but a backtick, and in a table a pipe."""
    return f"`{one_line(words).replace('`', chr(39)).replace('|', '¦')}`" if words.strip() else ""


def link(label: str, url: str) -> str:
    if not url.startswith(("https://", "http://")):
        return text(label)
    return f"[{text(label, 80)}]({quote(url, safe='/:?=&#%+,;~', errors='replace')})"


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """The cells are Markdown already."""
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows))


def plain_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return table(header, ([text(cell) for cell in row] for row in rows))


def folded(title: str, content: str) -> str:
    return f"<details><summary>{title}</summary>\n\n{content}\n\n</details>"
