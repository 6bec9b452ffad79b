"""Which base a run belongs to."""

import pytest

from pinbot.core.bases import Checkout, choose_base

HEAD = "a" * 40
LISTED = ["main", "release/*"]
QUEUE = f"gh-readonly-queue/release/1.0/pr-12-{HEAD}"


def pull_request(head, base):
    return {"GITHUB_HEAD_REF": head, "GITHUB_BASE_REF": base, "GITHUB_REF_NAME": "12/merge"}


CHECKOUTS = {
    "a base": ("release/1.0", {}, ("release/1.0", ""), "release/1.0"),
    "another branch": ("fix", {}, ("fix", ""), "main"),
    "a star stops at a slash": ("release/1.0/fix", {}, ("release/1.0/fix", ""), "main"),
    "a name is no prefix": ("main-next", {}, ("main-next", ""), "main"),
    "detached": ("", {}, ("", ""), "main"),
    "a push": ("", {"GITHUB_REF_NAME": "release/1.0", "GITHUB_SHA": HEAD}, ("release/1.0", ""), "release/1.0"),
    "another commit than the event's": ("", {"GITHUB_REF_NAME": "release/2", "GITHUB_SHA": "b"}, ("", ""), "main"),
    "another branch than the event's": ("release/1.0", {"GITHUB_REF_NAME": "main"}, ("release/1.0", ""), "release/1.0"),
    "a tag": ("", {"GITHUB_REF_NAME": "release/1.0", "GITHUB_REF_TYPE": "tag"}, ("", ""), "main"),
    "a pull request": ("", pull_request("fix", "release/1.0"), ("fix", "release/1.0"), "release/1.0"),
    "its branch": ("fix", pull_request("fix", "release/1.0"), ("fix", "release/1.0"), "release/1.0"),
    "its base": ("main", pull_request("fix", "main"), ("main", ""), "main"),
    "a fork's branch with a base's name": ("", pull_request("release/9", "main"), ("release/9", "main"), "main"),
    "a stacked pull request": ("", pull_request("second", "first"), ("second", "first"), "main"),
    "a merge queue": (QUEUE, {}, (QUEUE, "release/1.0"), "release/1.0"),
    "a merge queue, detached": ("", {"GITHUB_REF_NAME": QUEUE}, (QUEUE, "release/1.0"), "release/1.0"),
}


@pytest.mark.parametrize(("attached", "environ", "expected", "base"), CHECKOUTS.values(), ids=CHECKOUTS)
def test_the_checkout_and_its_base(attached, environ, expected, base):
    checkout = Checkout.of(attached, HEAD, environ)

    assert checkout == expected
    assert choose_base(checkout, LISTED) == base


def test_a_glob_is_never_the_base():
    assert choose_base(Checkout("fix"), ["release/*", "main"]) == "main"
    assert choose_base(Checkout("fix"), ["release/*"]) == ""
