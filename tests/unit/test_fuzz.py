"""A short seeded run of each fuzz target, and proof that the fuzzer finds what it looks for."""

from types import SimpleNamespace

import pytest
from fuzz import targets
from fuzz.runner import Fuzzer

from pinbot.errors import UsageError


def findings(target, runs):
    fuzzer = Fuzzer(target, seed=1, timed=False)
    for _ in range(runs):
        fuzzer.step()
    return fuzzer.findings


@pytest.mark.parametrize("name", targets.NAMES)
def test_no_mutation_crashes_a_parser(name):
    assert findings(targets.load(name), runs=300) == {}


def test_a_crash_is_a_finding_and_a_refusal_is_not():
    def run(data):
        if b"!" in data:
            raise KeyError
        raise UsageError("refused")

    [(fault, data)] = findings(SimpleNamespace(SEEDS=[b"text"], WORDS=[b"!"], run=run), runs=50).items()

    assert fault.startswith("KeyError at ") and b"!" in data
