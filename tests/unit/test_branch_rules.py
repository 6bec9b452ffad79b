"""Which rules refuse which push."""

import pytest

from pinbot.core.branch_rules import Push, Rule, breaches

NEW = Push("pinbot/bump", creates=True, message="Bump ci_cpu to 2\n\nSigned-off-by: Bot", email="bot@example.com")
AHEAD = NEW._replace(creates=False)
FORCED = AHEAD._replace(is_forced=True)


def pattern(operator, text, negate=False):
    return {"operator": operator, "pattern": text, "negate": negate}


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
        ("branch_name_pattern", pattern("starts_with", "bot/"), NEW, "needs a name that starts with 'bot/'"),
        ("branch_name_pattern", pattern("regex", "^[a-z/]+$"), NEW, None),
        ("commit_message_pattern", pattern("contains", "Signed-off-by"), NEW, None),
        ("commit_message_pattern", pattern("regex", "^ci:"), NEW, "a message that matches '^ci:'"),
        ("commit_message_pattern", pattern("contains", "Bump", True), NEW, "other than one that contains 'Bump'"),
        ("commit_message_pattern", pattern("regex", r"^\p{Lu}"), NEW, None),
        ("commit_message_pattern", pattern("regex", "^[[:upper:]]"), NEW, None),
        ("committer_email_pattern", pattern("ends_with", "@acme.test"), NEW, "an address that ends with '@acme.test'"),
        ("committer_email_pattern", pattern("ends_with", "@acme.test"), NEW._replace(email=""), None),
    ],
)
def test_a_rule_refuses_only_the_pushes_that_it_is_about(kind, parameters, push, problem):
    found = breaches([Rule(kind, "", parameters, binds=True)], push)

    assert [said.endswith(problem or "") for _, said in found] == ([True] if problem else [])
    assert not breaches([Rule(kind, "", parameters, binds=False)], push)
