"""`run_flags`: those of Docker's flags that a check's container, and `pinbot run`'s, may be given."""

import posixpath
import re
from collections.abc import Iterable
from typing import NamedTuple

from pinbot.core.config.fields import Fields

OWN_FOLDER = "/pinbot"  # in a check's container, for the tree and the reports

_SIZE = r"(?i:[0-9]{1,15}(\.[0-9]+)? ?[kmgtp]?i?b?)"
_NAME = r"[a-zA-Z0-9][\w.-]*"
# Each flag, with the pattern of its value and an example.
_FLAGS = {
    "--shm-size": (_SIZE, "4g"),
    "--ipc": (rf"none|private|shareable|host|container:{_NAME}", "host"),
    "--ulimit": (r"[a-z]+=(-1|[0-9]{1,18})(:(-1|[0-9]{1,18}))?", "nofile=1024:4096"),
    "--network": (rf"(container:)?{_NAME}", "host"),
    "--cap-add": (r"[A-Za-z_]+", "SYS_PTRACE"),
    "--security-opt": (r"no-new-privileges|[a-z-]+[=:].+", "seccomp=unconfined"),
    "--privileged": (r"true|false", "true"),
    "--device": (r"/[^:]+(:/[^:]+)?(:[rwm]{1,3})?|[\w.-]+/[\w.-]+=\S+", "/dev/kvm"),
    "--runtime": (_NAME, "nvidia"),
    "--user": (r"\w[\w.-]*(:\w[\w.-]*)?", "1000:1000"),
    "--group-add": (r"\w[\w.-]*", "video"),
    "--memory": (_SIZE, "16g"),
    "--volume": (rf"/[^:]+|([/.][^:]*|{_NAME}):/[^:]+(:[\w,]+)?", "/var/cache/ccache:/ccache:ro"),
}
_OTHER_SPELLINGS = {"-v": "--volume", "-u": "--user", "-m": "--memory", "--net": "--network"}
_HELP = f"write only {', '.join(_FLAGS)}, as for 'docker run'; a check has the keys 'env' and 'gpu'"


class Flag(NamedTuple):
    name: str  # in its long spelling
    value: str

    def __str__(self) -> str:
        return f"{self.name}={self.value}"

    @property
    def setting(self) -> tuple[str, str]:
        """The flag's name and its target, such as a mount point. Of two flags with the same, the later one holds."""
        if self.name == "--volume":
            return self.name, mount_point(self.value)
        if self.name == "--ulimit":
            return self.name, self.value.partition("=")[0]
        if self.name in ("--cap-add", "--security-opt", "--device", "--group-add"):
            return self.name, self.value
        return self.name, ""


SHM_GIB = 1  # Docker's own 64 MB is too little for data loaders and browsers
DEFAULTS = [Flag("--shm-size", f"{SHM_GIB}g")]


def read_run_flags(fields: Fields, key: str) -> list[Flag]:
    words = fields.flags(key)
    flags = []
    while words:
        written, value = _split_flag(words.pop(0))
        name = _OTHER_SPELLINGS.get(written, written)
        if name not in _FLAGS:
            raise fields.error(key, f"cannot use '{written}'", _HELP)
        if value is None and name == "--privileged":
            value = "true"
        elif value is None:
            value = words.pop(0) if words else ""

        pattern, example = _FLAGS[name]
        if not re.fullmatch(pattern, value, re.ASCII):
            problem = f"{written} cannot be '{value}'" if value else f"{written} has no value"
            raise fields.error(key, problem, f"write it like {written}={example}")
        if name == "--volume" and is_in_own_folder(value):
            raise fields.error(key, f"{OWN_FOLDER} is pinbot's own folder", "mount it somewhere else")
        flags.append(Flag(name, value))
    return flags


def combine(*layers: Iterable[Flag]) -> list[Flag]:
    """Return the flags that hold, where each layer overrides those before it."""
    return list({flag.setting: flag for layer in layers for flag in layer}.values())


def mount_point(volume: str) -> str:
    """Return the path in the container for `TARGET`, `SOURCE:TARGET` or `SOURCE:TARGET:OPTIONS`."""
    target = volume.split(":")[:2][-1]
    return posixpath.normpath("/" + target.lstrip("/"))


def is_in_own_folder(volume: str) -> bool:
    """Return whether the tree would be unpacked onto the host, and an earlier run's reports be read as this one's."""
    return f"{mount_point(volume)}/".startswith(f"{OWN_FOLDER}/")


def _split_flag(word: str) -> tuple[str, str | None]:
    """Return a flag, and its value if that is in the same word: `--user=1`, `-u=1` or `-u1`."""
    if re.match(r"-\w.", word):
        return word[:2], word[2:].removeprefix("=")
    name, equals, value = word.partition("=")
    return name, value if equals else None
