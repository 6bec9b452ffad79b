"""Whose image it is."""

import pytest

from pinbot.core.validation.evidence import project_id
from support.histories import sha


@pytest.mark.parametrize(
    "url",
    [
        "https://git.test/acme/widgets",
        "https://ci-token:a@b@Git.test:8443/Acme/widgets.git/",
        "git@git.test:acme/widgets.git",
        "git.test:/acme/widgets",
        "ssh://git@git.test:2222/acme/widgets.git",
    ],
)
def test_every_address_of_a_repository_gives_one_id(url):
    assert project_id(url) == sha("git.test/acme/widgets") != project_id(url.replace("widgets", "fork"))
