"""CI sets a variable to nothing where its secret is missing or misspelt. That must not turn a setting off."""

import pytest

from pinbot.core.config.config import Config
from pinbot.core.pins.ini import Ini
from pinbot.errors import UsageError

IMAGE = "[image ci]\ndockerfile: Dockerfile\n"


def read(text):
    config = Config(Ini(f"{text}\n".encode(), "images.ini"), {"V": "", "BLANK": " \n"})
    return config.settings, config.recipes


@pytest.mark.parametrize(
    "text",
    [
        *(f"[pinbot]\n{key}: ${{V}}" for key in ("sign", "verify", "staging_branch", "required_checks", "keep")),
        "[pinbot]\nverify: ours.pub, ${V}",
        "[pinbot]\nverify: ${BLANK}",
        *(f"{IMAGE}{key}: ${{V}}" for key in ("checks", "hold", "max_size", "platforms", "cuda_archs", "target")),
        *(f"{IMAGE}checks: unit\n[check unit]\nrun: true\n{key}: ${{V}}" for key in ("gpu", "results")),
        f"{IMAGE}runner: gpu\n[runner gpu]\ndriver: ${{V}}",
    ],
)
def test_an_empty_variable_is_refused_with_its_line(text):
    with pytest.raises(UsageError, match=rf"images.ini:{len(text.splitlines())}: .*\}} is empty") as caught:
        read(text)

    assert ":-DEFAULT}" in caught.value.help


@pytest.mark.parametrize("key", ["sign", "verify"])
@pytest.mark.parametrize("value", ["", '""', "${V:-}", "${ABSENT:-}"])
def test_only_a_word_turns_signatures_off(key, value):
    with pytest.raises(UsageError, match=f"images.ini:2: .*{key}: it is empty") as caught:
        read(f"[pinbot]\n{key}: {value}")

    assert f"'{key}: no'" in caught.value.help


def test_it_may_be_empty_by_a_default_or_as_a_variables_value():
    _, recipes = read(f"{IMAGE}hold: ${{V:-}}\nargs: A=${{V}}\nchecks: unit\n[check unit]\nrun: true\nenv: B=${{V}}")

    assert not recipes["ci"].hold and recipes["ci"].args == {"A": ""} and recipes["ci"].checks[0].env == {"B": ""}
