"""The pins that a child may go back to."""

import pytest

from pinbot.core.oci.reference import Reference
from pinbot.core.pins.history import all_previous, undone


@pytest.mark.parametrize(("past", "earlier"), [("123", "21"), ("1213", "1"), ("1232", "1"), ("1-23", "2"), ("1", "")])
def test_it_passes_over_what_was_undone_and_stops_at_a_fresh_start(past, earlier):
    values = [None if tag == "-" else Reference("acme/ci", tag) for tag in past]

    assert "".join(pin.tag for pin in all_previous(values)) == earlier


def test_a_move_to_another_registry_keeps_what_was_undone_and_undoes_nothing():
    good, bad, moved = Reference("acme/ci", "1"), Reference("acme/ci", "2"), Reference("other.example/ci", "1")

    assert undone([good, bad, good, moved]) == [bad]
    assert undone([good, moved]) == []
