"""The tests here run on any machine: they need no engine, no registry and no root."""

import pytest


@pytest.fixture(scope="session")
def registry():
    """Fails inside the rig too, where a test that needed it would pass unnoticed."""
    pytest.fail("a test that needs the engine or the registry belongs outside tests/unit", pytrace=False)
