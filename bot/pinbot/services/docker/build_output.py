"""Reads BuildKit's plain progress output: which step it is at, and why a build failed."""

from __future__ import annotations

import re

from pinbot.errors import PinbotError, Refusal, ServiceError

_STEP = re.compile(rb"#\d+ (\[(?!internal|auth).*\] .*|exporting to image|pushing layers)\s*")
# What a step prints comes after a time, so it never matches.
_ERROR = re.compile(r"^(?:#\d+ )?ERROR: (.*)", re.MULTILINE)
_QUOTED = re.compile(r'"(?:\\.|[^"\\])*"?')
_DOCKERFILE_FAULT = re.compile(r"parse error|did not complete|failed to process|failed to calculate checksum")
_OUTSIDE_FAULT = re.compile(
    r"failed to (?:push|do request|authorize)|(?:push|pull) access denied|dial tcp|unexpected (?:HTTP )?status"
    r"|connect to the Docker|code = Unavailable|(?:^|: )(?:toomanyrequests|unauthorized|denied|(?:unexpected )?EOF)\b"
    r"|connection reset by peer|no space left on device"
)


def step_in(line: bytes) -> bytes | None:
    """The name of the step that a line starts."""
    step = _STEP.fullmatch(line)
    return step[1] if step else None


def last_error(output: str) -> str:
    """BuildKit's own summary of why a build failed, if the output has one."""
    errors = _ERROR.findall(output)
    return re.sub(r"^(failed to (build|solve): )+", "", errors[-1]) if errors else ""


def failure(output: str, ending: str, platform: str, dockerfile: str) -> PinbotError:
    """Tells a fault of the registry or engine, after which nothing is known, from a build that cannot succeed."""
    # Quotes hold the user's own commands and paths.
    errors = [_QUOTED.sub("", error) for error in _ERROR.findall(output)]
    is_outside = any(_OUTSIDE_FAULT.search(error) and not _DOCKERFILE_FAULT.search(error) for error in errors)
    if is_outside or "\n > pushing " in output:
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
