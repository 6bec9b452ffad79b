"""A failed job counts unless its workflow lets it fail."""

import pytest

from pinbot.core.validation.ci_status import CiCheck, State, overall


@pytest.mark.parametrize(
    ("workflow", "required", "expected"),
    [
        (State.PASSED, [], State.PASSED),
        (State.RUNNING, [], State.RUNNING),
        (State.FAILED, [], State.FAILED),
        (State.PASSED, ["nightly"], State.FAILED),
        (State.RUNNING, ["nightly"], State.FAILED),
        (None, [], State.FAILED),
    ],
)
def test_a_failed_job(workflow, required, expected):
    checks = [
        CiCheck("a workflow", workflow or State.RUNNING, "", is_suite=True),
        CiCheck("tests", State.PASSED, "", workflow=workflow),
        CiCheck("nightly", State.FAILED, "", workflow=workflow),
    ]

    assert overall(checks, required)[0] is expected
