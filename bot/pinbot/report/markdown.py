"""Markdown in which text from users and images stays text: no markup, links or mentions."""

import html
import re
from collections.abc import Iterable, Sequence
from urllib.parse import quote

from pinbot.util.text import one_line

JOINER = "\u2060"  # invisible, and it ends a mention


def unlinked(words: str) -> str:
    """Return text that GitHub will not turn into a mention, a reference to an issue, an emoji or a link."""
    return re.sub(r"(?i)(@|#|\bgh-|:(?=[\w/+-])|\bwww)", rf"\1{JOINER}", words)


def text(words: str, length: int = 400) -> str:
    """Return plain text as one line of Markdown, with all markup escaped."""
    return re.sub(r"([\\`*_\[\]<>|~&$])", r"\\\1", unlinked(one_line(words, length)))


def plain(markdown: str) -> str:
    """Return the words of this module's Markdown, without its escapes, code spans, bold, headings and folds."""
    return re.sub(r"\\(.)|`([^`]*)`|\*\*|(?m:^#+ )|</?(?:details|summary)>", r"\1\2", markdown).replace(JOINER, "")


def code(words: str, length: int = 200) -> str:
    """Return text as a code span. There, nothing has meaning but a backtick, and in a table a pipe."""
    line = one_line(words, length).replace("`", "'").replace("|", "¦")
    return f"`{line}`" if line else ""


def link(label: str, url: str) -> str:
    """Return a Markdown link, or only its label if the URL is not HTTP or HTTPS."""
    if not url.startswith(("https://", "http://")):
        return text(label)
    return f"[{text(label, 80)}]({quote(url, safe='/:?=&#%+,;~', errors='replace')})"


def bullets(items: Sequence[str], most: int, total: int = 0) -> str:
    """Return a list of the first items, which are Markdown already. `total` is for items that were cut before."""
    rest = max(total, len(items)) - len(items[:most])
    more = [f"and {rest:,} more"] if rest else []
    return "\n".join(f"- {item}" for item in [*items[:most], *more])


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """Return a table of cells that are Markdown already."""
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows))


def plain_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return table(header, ([text(cell) for cell in row] for row in rows))


def folded(title: str, content: str) -> str:
    """Return a collapsed section. Its title is plain text: it lands in HTML, where Markdown's escapes do not hold."""
    summary = html.escape(unlinked(one_line(title, 200)))
    return f"<details><summary>{summary}</summary>\n\n{content}\n\n</details>"
