"""Which stages are kept for a clean engine, and how a build's output shows that they ran."""

import pytest

from pinbot.core.inputs.dockerfile import Dockerfile
from pinbot.services.docker.build_output import Steps

USES_B = "; FROM base; COPY --from=b /x /x"


def dockerfile(lines):
    return Dockerfile(lines.replace("; ", "\n").encode(), "Dockerfile")


@pytest.mark.parametrize(
    ("lines", "kept"),
    [
        ("FROM base; RUN make", {}),
        ("FROM base AS b; RUN make" + USES_B, {"b": {"b"}}),
        ("FROM base AS B; RUN make; FROM base; RUN --mount=from=b,target=/b install", {"b": {"b"}}),
        ("FROM base; RUN make; FROM base; COPY --from=0 /x /x", {"stage-0": {"stage-0"}}),
        ("FROM base AS unused; RUN make; FROM base", {}),
        ("FROM base AS b; COPY x /x" + USES_B, {}),
        ("FROM base AS b; RUN make; FROM b; COPY --from=b /x /y", {}),
        ("FROM base AS a; RUN make; FROM a AS b; COPY x /x" + USES_B, {"b": {"a", "b"}}),
        ("FROM base AS a; RUN make; FROM a AS b; RUN make; FROM a; COPY --from=b /x /x", {"b": {"b"}}),
        (
            "FROM base AS a; RUN make; FROM base AS b; RUN --mount=from=a,target=/a make" + USES_B,
            {"a": {"a"}, "b": {"b"}},
        ),
        ("FROM base AS b; RUN --mount=type=cache,target=/c make" + USES_B, {"b": {"b"}}),
        # What a secret was written to stays on the machine.
        ("FROM base AS b; RUN --mount=type=secret,id=npm make" + USES_B, {}),
        ("FROM base AS b; RUN --mount=required,TYPE=ssh make" + USES_B, {}),
        ("FROM base AS b; ARG T=secret; RUN --mount=type=$T,id=npm make" + USES_B, {}),
        ("FROM base AS a; RUN --mount=type=ssh clone; FROM base AS b; COPY --from=a /s /s; RUN make" + USES_B, {}),
        ("FROM base AS a; RUN make; FROM a AS b; RUN --mount=type=ssh clone" + USES_B, {"a": {"a"}}),
    ],
)
def test_stages_that_are_kept(lines, kept):
    assert dict(dockerfile(lines).needs({}, "", "linux/amd64").builders) == kept


def test_every_stage_gets_a_name_and_no_line_moves():
    named = dockerfile("FROM --platform=$BUILDPLATFORM \\;   base; FROM base AS b; FROM b").with_stage_names()

    lines = [" ".join(line.split()) for line in named.decode().split("\n")]
    assert lines == ["", "FROM --platform=$BUILDPLATFORM base AS stage-0", "FROM base AS b", "FROM b AS stage-2"]


def test_the_output_shows_which_stages_ran():
    output = """\
#4 [tools 1/2] FROM registry/base@sha256:1
#4 DONE 0.1s
#5 [tools 2/2] RUN make
#5 CACHED
#6 [linux/amd64->arm64 builder  2/10] RUN make
#6 0.213 #6 CACHED
#6 DONE 0.9s
#7 exporting to image
#7 exporting layers 0.1s done
"""
    steps = Steps()

    lines = [steps.read(line) for line in output.encode().splitlines(keepends=True)]

    assert (steps.stages, steps.stages_run) == ({"tools", "builder"}, {"builder"})
    assert [number for number, line in enumerate(lines) if line.is_commands_output] == [5]
    assert [number for number, line in enumerate(lines) if line.starts_export] == [7]
