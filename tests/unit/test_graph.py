"""What moves together."""

import pytest

from pinbot.core.graph import Graph

# `gpu` and `arm` share a tag. `docs` is built on `gpu`, which is built on `base`.
GRAPH = Graph({"base": [], "arm": [], "lint": [], "gpu": ["base"], "docs": ["gpu"]}, [["arm", "gpu"]])
EVERY = ["base", "arm", "lint", "gpu", "docs"]


@pytest.mark.parametrize(
    ("names", "relatives", "expected"),
    [
        (["lint"], {"parents": EVERY, "children": EVERY}, ["lint"]),
        (["arm"], {}, ["arm", "gpu"]),
        (["arm"], {"parents": ["base"]}, ["base", "arm", "gpu"]),
        (["docs"], {"parents": ["base"]}, ["docs"]),
        (["base"], {"children": EVERY}, ["base", "arm", "gpu", "docs"]),
    ],
)
def test_an_image_brings_its_group_and_the_relatives_that_are_asked_for(names, relatives, expected):
    assert GRAPH.reach(names, **relatives) == expected


def test_an_image_that_stays_stops_its_children_and_their_groups():
    stopped = GRAPH.stopped_by(["base"], among=EVERY)

    assert {name: str(tie) for name, tie in stopped.items()} == {
        "gpu": "it is built on base",
        "docs": "it is built on gpu",
        "arm": "it shares its tag with gpu",
    }


def test_a_child_stops_no_parent_and_an_image_that_is_not_moving_passes_nothing_on():
    assert GRAPH.stopped_by(["docs"], among=EVERY) == {}
    assert GRAPH.stopped_by(["base"], among=["arm", "docs"]) == {}


def test_descendants_come_parents_first():
    assert GRAPH.descendants(["base"]) == ["gpu", "docs"]


def test_an_image_waits_only_for_the_parents_that_are_in_the_run():
    assert GRAPH.waves(EVERY) == [["base", "arm", "lint"], ["gpu"], ["docs"]]
    assert GRAPH.waves(["base", "docs"]) == [["base", "docs"]]
