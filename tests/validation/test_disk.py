"""What validation holds on the engine's disk, and what it leaves there. tests/pipeline/test_waiting.py has builds."""

import re

from validation.candidates import OLD, Image, junit, prepare_checks, take
from validation.relay import EngineRelay, engine_says

from support import images

UNIT = "run: cp /unit.xml $PINBOT_OUT; ! grep -q failure /unit.xml\nresults: junit\nknown_failures: auto"


def prepare(project):
    """A check that needs both images. No other test has them, as the same files would give the same image."""
    image = Image({"unit.xml": junit(good="passed", old="failure"), "owner": project.namespace})
    prepare_checks(project, {"unit": UNIT}, image, image)


def held(project):
    listed = project.docker("image", "ls", "--all", "--digests", "--format={{.Repository}}")
    return [name.removeprefix(f"{project.registry}/") for name in listed.split() if project.namespace in name]


def most_held(relay):
    """The most images that pinbot had pulled and not yet removed, at any time."""
    now, most = 0, 0
    for request in re.findall(rb"POST \S+/images/create|DELETE \S+/images/", relay.sent):
        now += 1 if request.startswith(b"POST") else -1
        most = max(most, now)
    assert now == 0
    return most


def with_no_space(piece):
    """/proc is a file system with no free byte."""
    folder = re.search(rb'"DockerRootDir":"[^"]*"', piece)
    return engine_says(piece, folder[0], b'"DockerRootDir":"/proc"') if folder else piece


def on_another_machine(piece):
    name = re.search(rb'"Name":"[^"]+","Labels"', piece)
    return engine_says(piece, name[0], b'"Name":"","Labels"') if name else piece


def test_with_room_it_holds_both_images_and_leaves_only_what_was_there_before(project):
    prepare(project)
    pinned = f"{project.registry}/ci:{OLD}"
    project.docker("pull", pinned)

    with EngineRelay() as relay:
        take(project, "validate", env=relay.env)

    assert most_held(relay) == 2
    assert held(project) == ["ci"]
    assert images.digest_of(pinned) in project.docker("image", "inspect", pinned)


def test_where_it_cannot_see_room_it_holds_one_at_a_time(project):
    prepare(project)

    with EngineRelay(answer=on_another_machine) as relay:
        result = take(project, "validate", env=relay.env)

    assert "already failing: old" in result.err
    assert most_held(relay) == 1 and held(project) == []


def test_a_check_that_fails_on_a_full_disk_has_no_verdict(project):
    prepare(project)

    with EngineRelay(answer=with_no_space) as relay:
        result = take(project, "validate", env=relay.env, code=3)

    assert "the disk is full: check unit failed with 0 B left" in result.err and "docker system df" in result.err
    assert most_held(relay) == 1 and held(project) == []
    assert "there is no evidence for check unit" in take(project, "promote", code=1).err
