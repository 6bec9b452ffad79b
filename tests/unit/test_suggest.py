"""The help for a word that pinbot does not know."""

import pytest

from pinbot.errors import suggest

COMMANDS = "get set list run plan status promote propose"


@pytest.mark.parametrize(
    ("word", "known", "meant"),
    [
        ("stauts", COMMANDS, "'status'"),
        ("plam", COMMANDS, "'plan'"),
        ("stat", COMMANDS, "'status'"),
        ("platform", "platforms dockerfile", "'platforms'"),
        ("cicpu", "ci_cpu ci_gpu", "'ci_cpu'"),
        ("--ofline", "--offline --file", "'--offline'"),
    ],
)
def test_a_slip_gets_what_was_meant(word, known, meant):
    assert suggest(word, known.split()) == f"did you mean {meant}?"


@pytest.mark.parametrize(
    ("word", "known"),
    [
        ("date", "name dashed"),
        ("--force", "--file --json"),
        ("--platform", "--plan --json"),
        ("ci_arm", "ci_cpu ci_gpu"),
        ("", "ci_cpu ci_gpu"),
        ("x" * 100_000, COMMANDS),
    ],
    ids=lambda text: text[:12],
)
def test_a_word_with_nothing_near_gets_the_choices(word, known):
    assert suggest(word, known.split()) == f"choose from: {', '.join(sorted(known.split()))}"


@pytest.mark.parametrize(
    ("word", "known", "offered"),
    [
        ("pro", COMMANDS, "promote, propose"),
        ("cpu", "ci_cpu ci_gpu", "ci_cpu"),
        ("ci_gpu", "ci_cpu ci_gpu_cu124 ci_gpu_cu130", "ci_gpu_cu124, ci_gpu_cu130"),
        ("--dry", "--dry-run --retry", "--dry-run"),
    ],
)
def test_a_part_of_a_word_gets_those_that_have_it(word, known, offered):
    assert suggest(word, known.split()) == f"choose from: {offered}"


def test_a_long_list_is_narrowed_and_cut():
    known = [f"ci_{kind}_{number:03}" for kind in ("cpu", "gpu") for number in range(100)]

    assert suggest("gpu", known) == f"choose from: {', '.join(known[100:120])}, ..."
    assert suggest("gpu", []) == "none is defined"
