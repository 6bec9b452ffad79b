"""Step outputs, the job summary, log groups and annotations. Outside GitHub Actions these do nothing."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from pinbot.errors import Place
from pinbot.util.text import clean

_SUMMARY_BYTES = 1_000_000  # past 1 MiB, GitHub drops a summary in silence


def is_running() -> bool:
    return os.environ.get("GITHUB_ACTIONS") == "true"


def output(name: str, value: str | bool) -> None:
    if file := os.environ.get("GITHUB_OUTPUT"):
        text = str(value).lower() if isinstance(value, bool) else value
        delimiter = os.urandom(16).hex()
        with open(file, "a", encoding="utf-8") as outputs:
            outputs.write(f"{name}<<{delimiter}\n{text}\n{delimiter}\n")


def summary(markdown: str) -> None:
    if file := os.environ.get("GITHUB_STEP_SUMMARY"):
        with open(file, "ab") as page:
            text, room = f"{clean(markdown)}\n\n".encode(), max(_SUMMARY_BYTES - page.tell(), 0)
            page.write(text[: text.rfind(b"\n", 0, room) + 1])


def annotate(level: str, message: str, place: Place | None) -> None:
    if is_running():
        where = ""
        if place:
            file = os.path.relpath(place.file, os.environ.get("GITHUB_WORKSPACE", "."))
            where = f" file={_escape(file).replace(':', '%3A').replace(',', '%2C')},line={place.line or 1}"
        print(f"::{level}{where}::{_escape(message)}", file=sys.stderr, flush=True)


@contextmanager
def group(title: str) -> Iterator[None]:
    print(f"::group::{_escape(title)}", file=sys.stderr, flush=True)
    try:
        yield
    finally:
        print("::endgroup::", file=sys.stderr, flush=True)


def inert(text: str) -> str:
    """Text that the runner will not take for a command, in either of its two syntaxes."""
    if not is_running():
        return text
    return re.sub(r"^(\s*):(?=:)", r"\1: ", text, flags=re.MULTILINE).replace("##[", "## [")


def _escape(text: str) -> str:
    return clean(text).replace("%", "%25").replace("\n", "%0A").replace("##[", "## [")


def pack(text: str) -> str:
    """A document as one short word. The runner withholds an output in which it sees a secret, such as the
    registry's user name, and an environment variable holds only 128 kB."""
    import base64
    import gzip

    return base64.b64encode(gzip.compress(text.encode(), mtime=0)).decode()


def unpack(word: str) -> bytes:
    import base64
    import gzip

    try:
        return gzip.decompress(base64.b64decode(word))
    except (ValueError, OSError, EOFError):
        return b""  # which the reader refuses, in its own words
