"""A pinned image's results are the same after they are stored, and only whole ones are stored."""

from dataclasses import replace

import pytest

from pinbot.core.validation.evidence import PinnedRun
from pinbot.core.validation.results import FAILED, PASSED, SKIPPED, Case, Results
from pinbot.util import secrets

TWIN = Case("opens", "group", "suite", "file", "host", "root", "report")
RESULTS = Results(1, {Case("é\udc80"): SKIPPED, TWIN: FAILED}, {TWIN: [PASSED, FAILED]})


def test_all_but_the_metrics_come_back():
    measured = replace(RESULTS, metrics={"seconds": 1.0})

    assert PinnedRun.decode(PinnedRun.of_check("sha256:1", measured).encode()).results == RESULTS


@pytest.mark.parametrize(
    "change", [{"exit_code": None}, {"exit_code": 137}, {"unreadable": "cut"}, {"unattributed": "error"}, {"tests": {}}]
)
def test_a_run_that_went_wrong_as_a_whole_is_not_kept(change):
    assert PinnedRun.of_check("sha256:1", replace(RESULTS, **change)) is None


def test_nor_is_one_that_names_a_credential(monkeypatch):
    monkeypatch.setattr(secrets, "_secrets", {"planted-0123"})

    assert PinnedRun.of_check("sha256:1", Results(0, {Case("logs_in[planted-0123]"): PASSED})) is None


@pytest.mark.parametrize("tests", ['[["name"]]', '[["", "", "", "", "", "", "", "fine"]]', "[1]", "1"])
def test_a_damaged_document_counts_as_absent(tests):
    assert PinnedRun.decode(f'{{"version": 1, "digest": "sha256:1", "tests": {tests}}}'.encode()) is None
