"""Which rules refuse which push."""

import pytest

from pinbot.services.github.rules import Push, Rule, breaches

NEW = Push(creates=True)
AHEAD = NEW._replace(creates=False)
FORCED = AHEAD._replace(is_forced=True)


@pytest.mark.parametrize(
    ("kind", "parameters", "push", "problem"),
    [
        ("creation", {}, NEW, "may not be created"),
        ("creation", {}, FORCED, None),
        ("update", {}, NEW, None),
        ("update", {}, AHEAD, "may not be updated"),
        ("non_fast_forward", {}, AHEAD, None),
        ("non_fast_forward", {}, FORCED, "may not be force-pushed"),
        ("required_linear_history", {}, FORCED, None),
        ("required_linear_history", {}, AHEAD._replace(has_merge=True), "takes no merge commit"),
        ("pull_request", {}, NEW, None),
        ("pull_request", {}, AHEAD, "takes changes only through a pull request"),
        ("required_status_checks", {}, NEW, "takes only commits whose checks have passed"),
        ("required_status_checks", {"do_not_enforce_on_create": True}, NEW, None),
        ("required_signatures", {}, NEW, None),
        ("a_rule_of_next_year", {}, FORCED, None),
        ("commit_message_pattern", {"operator": "regex", "pattern": "^ci:"}, NEW, None),
    ],
)
def test_a_rule_refuses_only_the_pushes_that_it_is_about(kind, parameters, push, problem):
    found = breaches([Rule(kind, "", parameters, binds=True)], push)

    assert [said.endswith(problem or "") for _, said in found] == ([True] if problem else [])
    assert not breaches([Rule(kind, "", parameters, binds=False)], push)
