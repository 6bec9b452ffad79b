"""Ten times the pins, or the files, may take ten times the time and memory, and a fifth more for noise.

No delay is added here, since waiting would hide the computing.
"""

import json
from functools import partial

from benchmarks import table, usage
from benchmarks.projects import NEW, lines, project_in, seed
from support.project import INI, PINBOT
from support.registry import Registry

DOCKERFILE = "FROM scratch\nCOPY . /source\n"


def measure(folder):
    with Registry(folder) as registry:
        with project_in(folder / "few", registry.host) as few, project_in(folder / "many", registry.host) as many:
            sizes = {100: few, 1000: many}
            for count, project in sizes.items():
                _add_pins(registry, project, count)
            yield from _rows("plan", "pins", _plan_pins, sizes)
            yield from _rows("status", "pins", _status, sizes)
        with project_in(folder / "small", registry.host) as small, project_in(folder / "big", registry.host) as big:
            sizes = {10_000: small, 100_000: big}
            for count, project in sizes.items():
                _add_files(project, count)
            yield from _rows("plan", "context files", _plan_files, sizes)


def _rows(command, what, run, sizes):
    less, more = usage.medians(*(partial(run, project, count) for count, project in sizes.items()), rounds=3)
    work, beside = f"`{command}` of {max(sizes):,} {what}", f"{min(sizes):,} {what}"
    yield table.ratio(f"{work}: time", more.seconds, beside, less.seconds, "s", at_most=12)
    yield table.ratio(f"{work}: peak memory", more.peak_mb, beside, less.peak_mb, "MB", at_most=12)


def _add_pins(registry, project, count):
    """Each has a Dockerfile and is stale, which is the most work for a plan."""
    pins = seed(registry, project, count)
    recipes = "".join(f"[image {name}]\ndockerfile: {name}/Dockerfile\n" for name in pins)
    ini = f"[pins]\n{lines(pins)}[pinbot]\nstaging: @REGISTRY@/{{name}}\nproduction: @REGISTRY@/ci/{{name}}\n{recipes}"
    project.commit({INI: ini} | {f"{name}/Dockerfile": f"{DOCKERFILE}LABEL name={name}\n" for name in pins})


def _add_files(project, count):
    # A thousand contents, since git takes minutes to store a hundred thousand.
    files = {f"context/{number // 100}/{number}.c": b"%d" % (number % 1000) for number in range(count)}
    files |= {"context/Dockerfile": DOCKERFILE, "context/.dockerignore": "**/*.o\n"}
    project.configure("[image ci]\ndockerfile: context/Dockerfile", files, pins="ci:")


def _plan_pins(project, count):
    used, out = usage.run(project, PINBOT, "plan", "--json")
    found = [(image["action"], bool(image["pinned_digest"])) for image in json.loads(out)["images"]]
    assert found == [("build", True)] * count, out[:2000]
    return used


def _status(project, count):
    used, out = usage.run(project, PINBOT, "status", "--json")
    found = [(each["state"], each["stale"], each["newer_tag"]) for each in json.loads(out)]
    assert found == [("ok", True, NEW)] * count, out[:2000]
    return used


def _plan_files(project, count):
    """The plan must notice an edit to the last of the files."""
    edited = f"context/{(count - 1) // 100}/{count - 1}.c"
    project.write({edited: b"edited"})
    used, out = usage.run(project, PINBOT, "plan", "--json")
    (image,) = json.loads(out)["images"]
    assert (image["action"], image["uncommitted"]) == ("build", [edited]), out[:2000]
    return used
