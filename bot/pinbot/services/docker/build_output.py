"""Reads BuildKit's plain progress output: which step it is at, and why a build failed."""

import re
from typing import NamedTuple

from pinbot.errors import PinbotError, Refusal, ServiceError
from pinbot.services.docker.failures import DiskFull, says_full

_STEP = re.compile(rb"#\d+ (\[(?!internal|auth).*\] .*|exporting to image|pushing layers)\s*")
_NUMBERED = re.compile(rb"#(\d+) (.*)")
_OF_STAGE = re.compile(rb"\[(?:\S+/\S+ )?(\S+) +\d+/\d+\] (?!FROM )")  # under emulation, a platform comes first
_TIMED = re.compile(rb"\d+\.\d+ ")
# What a step prints comes after a time, so it never matches.
_ERROR = re.compile(r"^(?:#\d+ )?ERROR: (.*)", re.MULTILINE)
_OF_FAILED_STEP = re.compile(r"^\d+\.\d+ (.*)", re.MULTILINE)  # its last lines, which BuildKit repeats at the end
_QUOTED = re.compile(r'"(?:\\.|[^"\\])*"?')
_DOCKERFILE_FAULT = re.compile(r"parse error|did not complete|failed to process|failed to calculate checksum")
# Another run that made the same image on this engine has tidied up.
_LOST_TAG = re.compile("No such image|does not exist locally|tag does not exist")
_OUTSIDE_FAULT = re.compile(
    r"failed to (?:push|do request|authorize)|(?:push|pull) access denied|dial tcp|unexpected (?:HTTP )?status"
    r"|connect to the Docker|code = Unavailable|(?:^|: )(?:toomanyrequests|unauthorized|denied|(?:unexpected )?EOF)\b"
    r"|connection reset by peer"
)
_OF_STEP = re.compile(r"did not complete|invalid response status")  # a RUN, or an ADD's download
_LASTING = re.compile(r"denied|unauthorized|connect to the Docker|network bridge not found|[Cc]anceled")


class BuildLine(NamedTuple):
    step: bytes = b""  # the name of the step that it starts
    starts_export: bool = False  # every instruction has run
    is_commands_output: bool = False


class Steps:
    """Follows a build, a line at a time."""

    def __init__(self) -> None:
        self._stage_of: dict[bytes, str] = {}
        self._cached: set[bytes] = set()

    @property
    def stages(self) -> set[str]:
        """The stages that the build needed."""
        return set(self._stage_of.values())

    @property
    def stages_run(self) -> set[str]:
        """The stages that the cache did not have whole."""
        return {stage for number, stage in self._stage_of.items() if number not in self._cached}

    def read(self, line: bytes) -> BuildLine:
        numbered = _NUMBERED.match(line)
        if not numbered:
            return BuildLine()
        number, text = numbered.groups()
        of_stage = _OF_STAGE.match(text)
        if of_stage:
            self._stage_of[number] = of_stage[1].decode(errors="replace")
        if text == b"CACHED":
            self._cached.add(number)
        step = _STEP.fullmatch(line)
        is_commands_output = number in self._stage_of and bool(_TIMED.match(text))
        return BuildLine(step[1] if step else b"", text == b"exporting to image", is_commands_output)


def last_error(output: str) -> str:
    """Return BuildKit's own summary of why a build failed, if the output has one."""
    errors = _ERROR.findall(output)
    return re.sub(r"^(failed to (build|solve): )+", "", errors[-1]) if errors else ""


def may_pass_again(output: str) -> bool:
    """Whether a failed build is worth another try: a step or a connection failed, for no reason that lasts."""
    error = _QUOTED.sub("", last_error(output))
    is_lasting = _LASTING.search(error) or says_full(output) or "exec format error" in output
    return any(kind.search(error) for kind in (_OF_STEP, _OUTSIDE_FAULT, _LOST_TAG)) and not is_lasting


def failure(output: str, ending: str, platform: str, dockerfile: str) -> PinbotError:
    """Return the error for a failed build: a ServiceError for a fault of the registry or engine, else a Refusal."""
    # Quotes hold the user's own commands and paths.
    errors = [_QUOTED.sub("", error) for error in _ERROR.findall(output)]
    is_outside = any(_OUTSIDE_FAULT.search(error) and not _DOCKERFILE_FAULT.search(error) for error in errors)
    is_push = "\n > pushing " in output or any("failed to push" in error for error in errors)
    if not is_push and any(map(says_full, [*errors, *_OF_FAILED_STEP.findall(output)])):
        return DiskFull(f"the build for {platform} could not finish{ending}")
    if is_outside or is_push:
        help = "check the registry and the engine, and run again; finished layers are kept"
        return ServiceError(f"the build for {platform} could not finish{ending}", help)

    help = f"mend {dockerfile} or what it runs, and commit"
    if "exec format error" in output:
        help = f"build {platform} on a machine of its own, or install QEMU's binfmt handlers"
    elif "string field contains invalid UTF-8" in output:
        help = "BuildKit cannot take a file whose name is not UTF-8; rename it, or add it to .dockerignore"
    elif "network bridge not found" in output:
        help = "this engine has no bridge network; give the recipe 'network: host'"
    return Refusal(f"the build for {platform} failed{ending}", help)
