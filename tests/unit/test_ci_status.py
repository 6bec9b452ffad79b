"""A failed job counts unless its workflow lets it fail."""

import pytest

from pinbot.core.validation.ci_status import CiCheck, CiState, overall


@pytest.mark.parametrize(
    ("workflow", "required", "expected"),
    [
        (CiState.PASSED, [], CiState.PASSED),
        (CiState.RUNNING, [], CiState.RUNNING),
        (CiState.FAILED, [], CiState.FAILED),
        (CiState.PASSED, ["nightly"], CiState.FAILED),
        (CiState.RUNNING, ["nightly"], CiState.FAILED),
        (None, [], CiState.FAILED),
    ],
)
def test_a_failed_job(workflow, required, expected):
    checks = [
        CiCheck("a workflow", workflow or CiState.RUNNING, "", is_suite=True),
        CiCheck("tests", CiState.PASSED, "", workflow=workflow),
        CiCheck("nightly", CiState.FAILED, "", workflow=workflow),
    ]

    assert overall(checks, required)[0] is expected
