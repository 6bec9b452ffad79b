import os
from pathlib import Path

import pytest

SIDE = os.environ["SIDE"]


@pytest.fixture
def device():
    assert SIDE != "red"
    yield
    assert SIDE != "teardown"


class TestPng:
    def test_opens(self):
        assert SIDE != "red"


class TestJpeg:
    def test_opens(self):
        assert SIDE != "other"


def test_device(device):
    assert SIDE != "teardown"


def test_noisy():
    print("\x1b[31mred\x1b[0m \x00\x08 \ufffe ]]> & <")


@pytest.mark.parametrize("text", ["<a & b>", "é"])
def test_text(text):
    assert SIDE != "red" or text == "é"


def test_widths(subtests):
    for width in (8, 16, 32):
        with subtests.test(width=width):
            assert SIDE != "red" or width == 8


@pytest.mark.skip
def test_skipped():
    pass


@pytest.mark.xfail
def test_expected():
    raise AssertionError


def test_flaky():
    is_first = not Path("tried").exists()
    Path("tried").touch()
    assert not (SIDE == "flaky" and is_first)


def test_crashes():
    if SIDE == "crashed":
        os.abort()
