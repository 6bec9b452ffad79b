"""GitHub, or something in front of it, answers 200 with what GitHub never sends."""

import json

import pytest

from pinbot.errors import ServiceError
from pinbot.services.github import api, client
from pinbot.services.github.address import Address
from pinbot.services.github.replies import Pull
from support.messages import Response
from support.server import Server

PULL = Pull(1, "", "", "", is_open=True, is_merged=False, head="a" * 40, base="main")
CALLS = {
    "pulls": lambda github: github.pulls("pinbot/bump"),
    "open": lambda github: github.open_pull("pinbot/bump", "main", "", ""),
    "edit": lambda github: github.edit(PULL, title=""),
    "review": lambda github: github.request_review(PULL, "someone"),
    "comment": lambda github: github.keep_comment(PULL, "", "<!-- -->"),
    "checks": lambda github: github.checks(PULL.head),
}
DOCUMENTS = [None, 1, "ok", {}, [None], [{}], [{"number": "1", "id": None}], {"check_suites": [[]]}, {"number": 1}]
BODIES = [b"", b"<html>Sign in</html>", b"\xff{", *(json.dumps(document).encode() for document in DOCUMENTS)]


class Impostor(Server):
    body = b""

    def handle(self, request):
        return Response(200, {"Content-Type": "application/json"}, self.body)


@pytest.fixture(scope="module")
def impostor():
    with Impostor() as server:
        yield server


@pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)
def test_it_is_an_outage_and_never_an_empty_answer(impostor, monkeypatch, call):
    monkeypatch.setattr(api, "_PAUSES", (0,))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    github = client.GitHub(Address(impostor.url, impostor.url, "acme/widgets"), "token")

    for impostor.body in BODIES:
        with pytest.raises(ServiceError, match=r"^cannot .*answer"):
            call(github)
