"""Small things done to text: making it safe to show, editing it in place, wording numbers."""

import re

from pinbot.util.secrets import masked

_UNPRINTABLE = re.compile(r"\x1b\[[0-9;?]*[ -/]*[@-~]|[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")
# Characters that hide in a name, or reorder its line. U+2060 is left, as pinbot ends a mention with it.
_INVISIBLE = "[\xad\u061c\u180e\u200b-\u200f\u2028-\u202e\u2061-\u206f\ufeff\ufff9-\ufffb\U000e0000-\U000e007f]"
_STRAY_BYTES = range(0xDC80, 0xDD00)  # how Python holds the bytes of a name that is not UTF-8


def clean(text: str) -> str:
    """Return the text without credentials, terminal escapes, or control characters but newline and tab.

    A byte that is not UTF-8 is spelled out, as in `caf\\xe9`, and so is an invisible character.
    """
    return re.sub(_INVISIBLE, lambda found: ascii(found[0])[1:-1], masked(_UNPRINTABLE.sub(_printable, text)))


def _printable(found: re.Match[str]) -> str:
    code = ord(found[0][0])
    return f"\\x{code & 0xFF:02x}" if code in _STRAY_BYTES else ""


def one_line(text: str, length: int = 200) -> str:
    """Return the text, made safe to show, as one line of at most `length` characters."""
    line = " ".join(clean(text).split())
    return line if len(line) <= length else line[: length - 1] + "…"


def newline_of(text: str) -> str:
    """Return the line ending that a text uses first."""
    first = re.search(r"\r\n|\r|\n", text)
    return first[0] if first else "\n"


def splice(text: str, edits: list[tuple[int, int, str]]) -> str:
    """Return the text with each span, given as start and end, replaced."""
    pieces, done = [], 0
    for start, end, new in sorted(edits, key=lambda edit: edit[0]):
        pieces += [text[done:start], new]
        done = end
    return "".join([*pieces, text[done:]])


def count(number: int, noun: str) -> str:
    """Return a number with its noun, as in "1 image" or "1,200 images"."""
    return f"1 {noun}" if number == 1 else f"{number:,} {noun}s"


def first_few(names: list[str], most: int = 3, *, total: int = 0, separator: str = ", ") -> str:
    """Return the first few names, as in "a, b, c and 4 more". `total` is for names that were cut before."""
    rest = max(total, len(names)) - len(names[:most])
    return separator.join(names[:most]) + (f" and {rest:,} more" if rest else "")


def size(octets: float) -> str:
    """Return a number of bytes as in "1.2 GB"."""
    for unit, scale in (("GB", 1e9), ("MB", 1e6), ("kB", 1e3)):
        if abs(octets) >= scale:
            return f"{octets / scale:.1f} {unit}"
    return f"{octets:.0f} B"


def duration(seconds: float) -> str:
    """Return a time as in "90s" or "3d"."""
    for unit, scale in (("d", 86400), ("h", 3600), ("m", 60)):
        if seconds >= 2 * scale:
            return f"{seconds / scale:.0f}{unit}"
    return f"{seconds:.0f}s"
