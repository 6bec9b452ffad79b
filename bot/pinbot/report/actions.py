"""Step outputs, the job summary, log groups and annotations. Outside GitHub Actions these do nothing."""

import functools
import json
import os
import re
import sys
from collections.abc import Mapping

from pinbot.errors import Place, UsageError
from pinbot.report import streams
from pinbot.util.text import clean

_SUMMARY_BYTES = 1_000_000  # past 1 MiB, GitHub drops a summary in silence


def is_running() -> bool:
    """Whether this process runs in GitHub Actions."""
    return os.environ.get("GITHUB_ACTIONS") == "true"


def output(name: str, value: str | bool) -> None:
    """Set a step output. Later steps depend on it, so a failure to write is an error once the command has ended."""
    file = os.environ.get("GITHUB_OUTPUT")
    if not file:
        return
    text = str(value).lower() if isinstance(value, bool) else value
    delimiter = os.urandom(16).hex()
    try:
        with open(file, "a", encoding="utf-8", errors="backslashreplace") as outputs:
            outputs.write(f"{name}<<{delimiter}\n{text}\n{delimiter}\n")
    except OSError as error:
        streams.losses["$GITHUB_OUTPUT"] = error


def output_json(name: str, value: object) -> None:
    """Set a step output to JSON, and `quoted-NAME` to a form that another job can read with `fromJSON`.

    The runner withholds a job's output that holds any line of any secret, and a JSON key has the line `{`. So
    the quoted form escapes each bracket, and every third character, which leaves no secret of three whole.
    """
    text = json.dumps(value)
    escaped = (f"\\u{ord(char):04x}" if char in '{}[]"\\' or at % 3 == 0 else char for at, char in enumerate(text))
    output(name, text)
    output(f"quoted-{name}", f'"{"".join(escaped)}"')


def summary(markdown: str) -> None:
    """Add to the job's summary. Nothing depends on it, so a failure to write is only a warning."""
    file = os.environ.get("GITHUB_STEP_SUMMARY")
    if not file:
        return
    text = f"{clean(markdown)}\n\n".encode()
    try:
        with open(file, "ab") as page:
            room = max(_SUMMARY_BYTES - os.fstat(page.fileno()).st_size, 0)
            whole_lines = text[: text.rfind(b"\n", 0, room) + 1]
            page.write(whole_lines)
    except OSError as error:
        _warn_once(f"cannot write to $GITHUB_STEP_SUMMARY: {str(error.strerror).lower()}")


def annotate(level: str, message: str, place: Place | None) -> None:
    """Give the runner an "error" or a "warning", which it shows at the place in the file."""
    if not is_running():
        return
    where = ""
    if place:
        path = os.path.relpath(place.file, os.environ.get("GITHUB_WORKSPACE") or ".")
        file = _escape(path).replace(":", "%3A").replace(",", "%2C")
        where = f" file={file},line={place.line or 1}"
    command(level + where, message)


def command(name: str, text: str = "") -> None:
    """Give the runner a workflow command, such as "group"."""
    print(f"::{name}::{_escape(text)}", file=sys.stderr, flush=True)


def inert(text: str) -> str:
    """Return text that the runner will not take for a command, in either of its two syntaxes."""
    if not is_running():
        return text
    return re.sub(r"^(\s*):(?=:)", r"\1: ", text, flags=re.MULTILINE).replace("##[", "## [")


@functools.cache
def _warn_once(message: str) -> None:
    print(f"warning: {message}", file=sys.stderr, flush=True)


def _escape(text: str) -> str:
    return clean(text).replace("%", "%25").replace("\n", "%0A").replace("##[", "## [")


def pack(text: str, secrets: Mapping[str, str]) -> str:
    """Return a JSON document as one short word. The runner withholds an output in which it sees a secret, such as
    the registry's user name, and an environment variable holds only 128 kB.

    The runner also prints the word, and cannot mask what is in it. So the values of the variables in `secrets`
    are left out, for `unpack` to take from its own environment.
    """
    import base64
    import gzip

    names = {_in_json(value): name for name, value in secrets.items()}
    if names:
        values = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
        text = re.sub(values, lambda found: f"\0{names[found[0]]}\0", text)
    # A secret as short as `AWS` would turn up in so much base64 by chance. A decoder skips the tildes.
    return "~".join(re.findall("..", base64.b64encode(gzip.compress(text.encode(), mtime=0)).decode()))


def unpack(word: str) -> bytes:
    """Return the JSON document that `pack` made into this word."""
    import base64
    import gzip

    def value_of(found: re.Match[str]) -> str:
        if not os.environ.get(found[1]):
            problem = f"the plan was made with the secret ${found[1]}, which this job lacks"
            raise UsageError(f"{problem}; set it in the workflow's own 'env'")
        return _in_json(os.environ[found[1]])

    try:
        text = gzip.decompress(base64.b64decode(word)).decode()
    except (ValueError, OSError, EOFError):
        return b""  # which the reader refuses, in its own words
    return re.sub(r"\0(\w+)\0", value_of, text).encode()


def _in_json(text: str) -> str:
    return json.dumps(text.strip())[1:-1]
