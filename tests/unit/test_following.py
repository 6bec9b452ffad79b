"""The key `follow`."""

import pytest

from pinbot.core.config.config import Config
from pinbot.core.pins.ini import Ini
from pinbot.errors import UsageError

PINS = "[pins]\ntag: 1.0\nci: localhost/up/ci:1.0\na: localhost/up/a:%(tag)s\nb: localhost/up/b:%(tag)s\nnew:\n"


def read(text):
    return Config(Ini((PINS + text).encode(), "images.ini"), {})


@pytest.mark.parametrize(
    ("written", "follow", "moving_tag"),
    [("newest", "newest", ""), ('"Newest"', "newest", ""), ("Main", "Main", "Main"), ("py{py}", "py3.13", "py3.13")],
)
def test_what_is_followed(written, follow, moving_tag):
    recipe = read(f"[image ci]\nmatrix.py: 3.13\nfollow: {written}\n").recipes["ci"]
    assert (recipe.follow, recipe.moving_tag) == (follow, moving_tag)


def test_the_repository_is_the_pins_own_or_else_production():
    config = read("[pinbot]\nproduction: localhost/ours/{name}\n[image ci]\nfollow: main\n[image new]\nfollow: main\n")
    assert [config.source(name).name for name in ("ci", "new")] == ["localhost/up/ci", "localhost/ours/new"]
    with pytest.raises(UsageError, match="the repository to follow is not known"):
        read("[image new]\nfollow: main\n").source("new")


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("[image ci]\nfollow: yes", "cannot use 'yes'"),
        ("[image ci]\nfollow: localhost/up/ci:main", "cannot use"),
        ("[image ci]\nfollow: {cuda}", "cannot use"),
        ("[image ci]\nfollow: main\ndockerfile: Dockerfile", "cannot have 'dockerfile'"),
        ("[image ci]\nfollow: main\naliases: latest", "cannot have 'aliases'"),
        ("[image ci]\nfollow: main\nstaging: localhost/up/ci", "also its staging repository"),
        ("[image a]\nfollow: newest", "a shares its tag with b, which does not follow newest"),
        ("[image a]\nfollow: newest\n[image b]\nfollow: main", "does not follow newest"),
    ],
)
def test_a_wrong_follow_is_refused_with_its_line(text, said):
    with pytest.raises(UsageError) as raised:
        read(text)
    assert said in raised.value.message and str(raised.value.place) == "images.ini:8" and raised.value.help
