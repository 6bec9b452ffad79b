"""Scripts, INIs and workflows that were written for the release. tests/released has the recordings."""

import re
from pathlib import Path

import pytest
import yaml
from released import interface, recordings

ROOT = Path(__file__).parents[3]
RELEASED = recordings.load("interface")


def test_pinbot_keeps_its_own_flags(project):
    assert not recordings.lost(RELEASED["flags"], interface.flags(project))


@pytest.mark.parametrize("command", RELEASED["commands"])
def test_a_command_keeps_its_flags(project, command):
    assert not recordings.lost(RELEASED["commands"][command], interface.flags(project, command))


def test_every_ini_key_is_still_taken(project):
    interface.with_every_key(project)

    assert interface.read_every_key(project) == RELEASED["every key"]


def test_the_action_keeps_its_inputs_and_outputs_and_requires_no_more():
    today = interface.action(ROOT)

    assert not recordings.lost(RELEASED["action"], today)
    assert [name for name, fields in today["inputs"].items() if fields["required"]] == ["command"]


def test_the_workflow_that_init_wrote_uses_only_what_is_frozen():
    """The tests above hold today's pinbot to these, and the tour to what the commands then do."""
    text = (recordings.FOLDER / recordings.FIRST / "workflow.yml").read_text()
    jobs = yaml.safe_load(text)["jobs"]
    steps = [step["with"] for job in jobs.values() for step in job["steps"] if step.get("uses") == "./"]
    action = interface.action(ROOT)
    matrix = recordings.load("tour")["pinbot plan --json"]["outputs"]["matrix"]
    matrix |= recordings.load("tour")["pinbot plan --check-access --json"]["outputs"]["matrix"]

    assert {step["command"].split()[0] for step in steps} == {"plan", "build", "validate", "promote", "propose"}
    for step in steps:
        command, *_ = step["command"].split()
        assert step.keys() <= action["inputs"].keys()
        assert set(re.findall(r"--[a-z-]+", step["command"])) <= RELEASED["commands"][command].keys()
    assert set(re.findall(r"steps\.plan\.outputs\.([\w-]+)", text)) <= set(action["outputs"])
    assert jobs.keys() - {"plan", "propose"} == matrix.keys()
    assert set(re.findall(r"\{\{ matrix\.([\w-]+)", text)) == matrix["wave-1"][0].keys()
