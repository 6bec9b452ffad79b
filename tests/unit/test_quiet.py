"""Which bumps may merge with nobody looking."""

import pytest

from pinbot.core.formats import GATES
from pinbot.core.validation.evidence import Evidence, Summary
from pinbot.core.validation.quiet import objections

AMD64, PINNED = "linux/amd64", "sha256:pinned"
PACKAGES = {
    "toolchain": {"gcc": "12.2.0"},
    "pip": {"numpy": "1.26.0", "torch": "2.4.0+cu124"},
    **{source: {"a": "1.0.2"} for source in ("dpkg", "rpm", "apk", "conda")},
}


def gates(platform=AMD64, **fields):
    return Evidence(
        GATES, platform, **{"result": "passed", "inventory": PACKAGES, "pinned_inventory": PACKAGES} | fields
    )


def moved(source, name, version):
    packages = {each: value for each, value in (PACKAGES[source] | {name: version}).items() if value}
    return gates(inventory=PACKAGES | {source: packages})


def unit(kind, *tests, total=0):
    counts = {"passed": 9, kind: total or len(tests)}
    return Evidence("unit", AMD64, result="passed", counts=counts, tests={kind: list(tests)} if tests else {})


def said(evidence, before=(), pinned=PINNED):
    summary = Summary("ci", "sha256:new", "", [], PINNED, [each.to_json() for each in evidence])
    return "; ".join(objections(summary, pinned, before))


def configured(name):
    return gates(differences={"config": [{"name": name, "old": "a", "new": "b"}]})


BARE = gates(inventory={}, pinned_inventory={})


@pytest.mark.parametrize(
    ("evidence", "before"),
    [
        ([gates()], []),
        ([moved("pip", "numpy", "1.27.0"), unit("skipped", total=3)], []),
        ([moved("dpkg", "added", "4.0")], []),
        ([configured("ENV PATH")], []),
        ([BARE], [BARE]),
    ],
)
def test_quiet(evidence, before):
    assert said(evidence, before) == ""


@pytest.mark.parametrize(
    ("evidence", "before", "why"),
    [
        ([], [], "its evidence is not stored"),
        ([configured("USER")], [], "its USER changes"),
        ([configured("ENTRYPOINT")], [], "its ENTRYPOINT changes"),
        ([gates(), Evidence("gpu", AMD64, problems=["no GPU"])], [], "check gpu has not passed on linux/amd64: no GPU"),
        ([gates(waived={"max_size": ["big"]})], [gates(waived={"max_size": ["big"]})], "gate max_size is waived"),
        ([gates(warnings=["cannot tell whether it starts"])], [], "cannot tell whether it starts"),
        ([gates(), Evidence("unit", result="passed", warnings=["flaky: on attempt 1"])], [], "check unit: flaky"),
        ([gates(), unit("already failing", "a")], [unit("already failing", "a")], "already failing: a"),
        ([gates(), unit("known to fail", "a")], [unit("known to fail", "a")], "known to fail: a"),
        ([gates(), unit("flaky", "a")], [unit("flaky", "a")], "flaky: a"),
        ([gates(), unit("newly skipped", "a")], [unit("flaky", "a")], "newly skipped: a"),
        ([gates(), unit("of a later release", "a")], [], "of a later release: a"),
        ([moved("toolchain", "gcc", "12.2.1")], [], "the toolchain moves: gcc 12.2.0 → 12.2.1"),
        ([moved("toolchain", "gcc", "")], [], "gcc 12.2.0 → none"),
        ([moved("dpkg", "a", "2.0")], [], "another major version: a 1.0.2 → 2.0"),
        ([moved("pip", "torch", "2.4.0+cpu")], [], "another build: torch"),
        ([moved("pip", "numpy", "")], [], "numpy is removed"),
        *(([moved(source, "a", "")], [], "a is removed") for source in ("dpkg", "rpm", "apk", "conda")),
        ([moved("dpkg", "a", "1.0.1")], [], "a lower version: a 1.0.2 → 1.0.1"),
        ([moved("pip", "numpy", "1.26.0rc1")], [], "a lower version: numpy"),
        ([gates(), gates("linux/arm64", pinned_inventory={})], [gates()], "on linux/arm64 could not be compared"),
        ([gates(inventory={})], [gates()], "could not be compared"),
        ([BARE], [], "could not be compared"),
        ([BARE], [gates(inventory={}, warnings=["it has no working /bin/sh"])], "could not be compared"),
    ],
)
def test_not_quiet(evidence, before, why):
    assert why in said(evidence, before)


def test_the_comparison_has_to_be_with_todays_pin():
    assert said([gates()], pinned="") == "there is no pinned image to compare it with"
    assert said([gates()], pinned="sha256:other") == "it was compared with another pin than today's"
