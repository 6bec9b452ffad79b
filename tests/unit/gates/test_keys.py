"""A pass is reused only for all that the gates, or the check, could see."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from unit.gates.samples import AMD64, recipe

from pinbot.core.inputs.fingerprint import hash_of
from pinbot.core.validation import gates, keys
from pinbot.core.validation.gates.gate import Gate

INI = """
checks: unit
cuda: ${CUDA}
run_flags: ${IMAGE_FLAGS:-}
[check unit]
run: sh test.sh
shell: ${SHELL:-}
env:
  MODE=${MODE}
  HUB_TOKEN=${HUB_TOKEN}
gpu: ${GPU}
timeout: ${TIMEOUT}
retries: ${RETRIES}
results: ${RESULTS}
known_failures: ${KNOWN}
may_skip: ${MAY_SKIP:-}
submodules: ${SUBMODULES}
run_flags: ${CHECK_FLAGS:-}
metric.e: error (.*)
limit.e: <= ${TOLERANCE}
"""
# All that a check can see, or that its verdict can depend on. No two values mean the same.
SEEN = {
    "CUDA": ["12.4", "13.0"],
    "IMAGE_FLAGS": ["", "--shm-size=2g", "--privileged", "-v /data:/data"],
    "SHELL": ["", "sh -c", "sh -ec"],
    "MODE": ["", "quick", "full"],
    "HUB_TOKEN": ["", "some-token"],
    "GPU": ["no", "yes"],
    "TIMEOUT": ["1h", "2h"],
    "RETRIES": ["0", "2"],
    "RESULTS": ["junit", "bazel"],
    "KNOWN": ["auto", "none", "slow.*"],
    "MAY_SKIP": ["", "gpu.*"],
    "SUBMODULES": ["yes", "no"],
    "CHECK_FLAGS": ["", "--network=host", "--user=0"],
    "TOLERANCE": ["1e-4", "1"],
    "platform": [AMD64, "linux/arm64"],
    "tree": ["one", "another"],
    "pinned": ["", "sha256:1", "sha256:2"],
}
USUAL = {name: values[0] for name, values in SEEN.items()}
worlds = st.fixed_dictionaries({name: st.sampled_from(values) for name, values in SEEN.items()})


def check_key(world, lines=INI):
    own = recipe(lines, {name: value for name, value in world.items() if name.isupper()})
    return keys.of_check(own, own.checks[0], world["platform"], world["tree"], world["pinned"])


@settings(max_examples=12)
@given(worlds)
def test_a_change_to_any_one_thing_that_a_check_sees_changes_its_key(world):
    key = check_key(world)

    for name, values in SEEN.items():
        for value in values:
            assert (check_key(world | {name: value}) == key) == (value == world[name]), name


def test_another_machine_with_its_own_token_and_variables_has_the_same_key():
    here, there = {"HUB_TOKEN": "this-jobs-token"}, {"HUB_TOKEN": "that-jobs-token", "HOSTNAME": "there"}

    assert check_key(USUAL | here) == check_key(USUAL | there)


def test_a_plain_checks_key_does_not_depend_on_the_pin():
    plain = "checks: unit\n[check unit]\nrun: true"

    assert check_key(USUAL | {"pinned": "sha256:1"}, plain) == check_key(USUAL, plain)


@pytest.mark.parametrize("definition", [{"run": "true"}, {"run": "true", "results": "junit"}])
@pytest.mark.parametrize("more", [[], [{"lacking": []}], [{"rules": 1}], [{"lacking": []}, {"rules": 1}]])
def test_a_pass_under_an_earlier_releases_rules_does_not_count(definition, more):
    released = hash_of([1, ["unit", definition, "ci", {}, "one", *more], AMD64, ""])
    lines = "".join(f"\n{key}: {value}" for key, value in definition.items())

    assert check_key(USUAL, f"checks: unit\n[check unit]{lines}") != released


def gates_key(lines="", platform=AMD64, offered=(AMD64,), pinned=""):
    return keys.of_gates(recipe(lines), platform, offered, pinned)


def test_the_gates_key_covers_all_that_they_read():
    runner = "runner: gpu\n[runner gpu]\ndriver: "
    recipes = ["", "cuda: 12.4", "cuda_archs: sm_75", "max_size: 1GB", "platforms: linux/amd64", "waive: wheels"]
    recipes += [f"{runner}550", f"{runner}580", f"{runner}580\nbrand: tesla"]
    found = [gates_key(lines) for lines in recipes]
    found += [
        gates_key(platform="linux/arm64"),
        gates_key(offered=(AMD64, "linux/arm64")),
        gates_key(pinned="sha256:1"),
    ]

    assert len(set(found)) == len(found)
    assert gates_key("waive: driver, wheels\nmax_age: 1d") == gates_key("waive: wheels, driver")


def test_a_new_gate_is_not_satisfied_by_earlier_evidence(monkeypatch):
    before = gates_key()
    monkeypatch.setitem(gates.GATES, "new", Gate(lambda facts: iter(())))

    assert gates_key() != before


@pytest.mark.parametrize("name", gates.GATES)
def test_nor_is_a_changed_one(monkeypatch, name):
    before = gates_key()
    gate = gates.GATES[name]
    monkeypatch.setitem(gates.GATES, name, gate._replace(revision=gate.revision + 1))

    assert gates_key() != before
