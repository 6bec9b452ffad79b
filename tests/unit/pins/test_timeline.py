"""A pin's past, from the versions of an INI."""

import pytest

from pinbot.core.pins.history import Timeline
from pinbot.core.pins.ini import Ini
from pinbot.core.pins.values import Pins

CASES = {
    "others move": (["a: x/a:1\nb: x/b:1", "a: x/a:1\nb: x/b:2", "a: x/a:2\nb: x/b:2"], "2 a x/a:2, 0 a x/a:1"),
    "added, then emptied": (["b:", "a: x/a:1", "a:"], "2 a None, 1 a x/a:1"),
    "a typo": (["a: x/a:1", "a: x/A:1", "a: x/a:2"], "2 a x/a:2, 0 a x/a:1"),
    "renamed": (["b: x/a:1", "b: x/a:2", "a: x/a:2"], "2 a x/a:2, 1 b x/a:2, 0 b x/a:1"),
    "not renamed, as the other stays": (["b: x/a:1", "a: x/a:1\nb: x/a:1"], "1 a x/a:1"),
    "not renamed, as the value differs": (["b: x/a:1", "a: x/a:2"], "1 a x/a:2"),
    "in another section": (["[old]\na: x/a:1", "a: x/a:2"], "1 a x/a:2, 0 a x/a:1"),
    "in two others": (["[arm]\na: x/a:1\n[x86]\na: x/b:1", "a: x/a:2"], "1 a x/a:2"),
    "no longer ambiguous": (["a: x/a:1\n[arm]\na: x/b:1", "a: x/a:2"], "1 a x/a:2, 0 pins.a x/a:1"),
    "removed, and back": (["a: x/a:1", "b:", "a: x/a:2"], "2 a x/a:2, 1 a None, 0 a x/a:1"),
    "by a variable": (["t: 1\na: x/a:%(t)s", "t: 2\na: x/a:%(t)s"], "1 a x/a:2, 0 a x/a:1"),
}


@pytest.mark.parametrize(("versions", "expected"), CASES.values(), ids=CASES)
def test_each_value_comes_with_the_version_that_brought_it(versions, expected):
    timeline = Timeline()
    for text in versions:
        timeline = timeline.followed_by(Pins(Ini(f"[pins]\n{text}".encode(), "pins.ini")))

    found = [f"{stretch.first} {stretch.name} {stretch.pin}" for stretch in timeline.lineage("a")]

    assert ", ".join(found) == expected
