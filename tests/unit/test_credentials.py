"""Docker's config.json, and real helper programs."""

import json
import os

import pytest

from pinbot.errors import ServiceError
from pinbot.services.registry.credentials import Credentials, docker_config, find_credentials, help_for_denial
from pinbot.util import limits
from pinbot.util.secrets import masked
from support.logins import auths

HOST = "registry.invalid:5000"
HUB = "https://index.docker.io/v1/"
IN_FILE = Credentials("filed", "pass:word-in-file")
FILED = auths(HOST, "filed", IN_FILE.password)


@pytest.fixture
def find(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")

    def find(config, helper="exit 9", host=HOST):
        program = tmp_path / "docker-credential-own"
        program.write_text(f"#!/bin/sh\n{helper}\n")
        program.chmod(0o755)
        (tmp_path / "config.json").write_bytes(config if isinstance(config, bytes) else json.dumps(config).encode())
        return find_credentials(host, str(tmp_path))

    return find


@pytest.mark.parametrize(
    ("config", "found"),
    [
        (FILED, IN_FILE),
        (FILED["auths"], IN_FILE),
        (json.dumps(FILED).encode("utf-8-sig"), IN_FILE),
        (auths(f"https://{HOST}/v2/", "filed", IN_FILE.password), IN_FILE),
        (FILED | {"credHelpers": {"another.invalid": "own"}}, IN_FILE),
        ({"auths": {HOST: {"auth": "MDA6", "identitytoken": "refresh-me"}}}, Credentials(identity_token="refresh-me")),
        (auths("registry.invalid", "other", "of-another-port"), Credentials()),
        ({"auths": {HOST: {}}}, Credentials()),
        ({"auths": None, "psFormat": "table"}, Credentials()),
        (b"\n", Credentials()),
    ],
)
def test_reads_the_file(find, config, found):
    assert find(config) == found


@pytest.mark.parametrize(
    ("helper", "found"),
    [
        ("""echo '{"Username": "me", "Secret": "from-helper"}'""", Credentials("me", "from-helper")),
        ("""echo '{"Username": "<token>", "Secret": "a-token"}'""", Credentials(identity_token="a-token")),
        ("""echo '{"Username": "", "Secret": ""}'""", IN_FILE),
        ("echo credentials not found in native keychain; exit 1", IN_FILE),
    ],
)
def test_a_helper_comes_before_the_file(find, helper, found):
    assert find(FILED | {"credsStore": "absent", "credHelpers": {HOST: "own"}}, helper) == found
    assert masked(found.password or found.identity_token) == "***"


def test_an_empty_helper_keeps_a_host_out_of_the_store(find):
    assert find(FILED | {"credsStore": "absent", "credHelpers": {HOST: ""}}) == IN_FILE


IN_VARIABLE = auths(HOST, "job", "from-the-variable")


@pytest.mark.parametrize(
    ("variable", "user"),
    [
        (IN_VARIABLE, "job"),
        ({"Auths": IN_VARIABLE["auths"]}, "job"),
        (auths("another.invalid", "job", "from-the-variable"), "filed"),
        (auths(f"https://{HOST}", "job", "from-the-variable"), "filed"),
        (IN_VARIABLE | {"credHelpers": {}}, "filed"),
        ({"auths": {HOST: {"username": "job", "password": "from-the-variable"}}}, "filed"),
        ({"auths": {HOST: {}}}, "filed"),
        ("hunter2", "filed"),
    ],
)
def test_the_variable_comes_first_where_docker_would_take_it(find, tmp_path, monkeypatch, variable, user):
    monkeypatch.setenv("DOCKER_CONFIG", str(tmp_path))
    monkeypatch.setenv("DOCKER_AUTH_CONFIG", json.dumps(variable))

    found = find(FILED)
    help = help_for_denial(HOST, str(tmp_path), found)

    assert found.username == user and masked(found.password) == "***"
    assert "hunter2" not in help
    assert ("in $DOCKER_AUTH_CONFIG," in help) == (user == "job")


def test_the_variable_does_not_hide_a_second_folders_account(find, monkeypatch):
    monkeypatch.setenv("DOCKER_AUTH_CONFIG", json.dumps(IN_VARIABLE))

    assert find(FILED) == IN_FILE


@pytest.mark.parametrize(
    ("host", "password", "remedy"),
    [
        ("ghcr.io", "ghs_of-the-job", "Manage Actions access"),
        (HOST, "ghs_of-the-job", "Manage Actions access"),
        ("ghcr.io", "ghp_of-a-person", "write:packages"),
        ("ghcr.io", "", "docker login ghcr.io"),
        (HOST, "any-other", "check the login for"),
    ],
)
def test_a_denial_gets_its_own_remedy(host, password, remedy):
    assert remedy in help_for_denial(host, docker_config(), Credentials(password=password))


def test_docker_hub_goes_by_its_old_url(find):
    echo = """printf '{"Username": "%s", "Secret": "from-helper"}' "$(cat)" """

    assert find({"credHelpers": {HUB: "own"}}, echo, "docker.io").username == HUB
    assert find(auths(HUB, "filed", IN_FILE.password), host="docker.io") == IN_FILE


@pytest.mark.parametrize(
    ("config", "helper", "said"),
    [
        ({"credsStore": "absent"}, "", "docker-credential-absent is not installed"),
        ({"credsStore": "own"}, "echo hunter2; echo hunter2 >&2; exit 7", "exited with 7"),
        ({"credsStore": "own"}, "echo hunter2", "JSONDecodeError"),
        ({"credsStore": "own"}, "echo null", "TypeError"),
        ({"auths": {HOST: {"auth": "hunter2"}}}, "", "cannot read the credentials"),
        ({"auths": {HOST: "hunter2"}}, "", "cannot read the credentials"),
        (b"[]", "", "cannot read the credentials"),
    ],
)
def test_what_cannot_be_read_is_an_error_that_quotes_nothing(find, capfd, config, helper, said):
    with pytest.raises(ServiceError, match=said) as caught:
        find(config, helper)

    assert "hunter2" not in caught.value.message + caught.value.help + "".join(capfd.readouterr())


def test_a_helper_that_hangs_is_given_up_though_its_child_holds_the_pipe(find, monkeypatch):
    monkeypatch.setattr(limits, "HELPER_SECONDS", 0.2)

    with pytest.raises(ServiceError, match=r"docker-credential-own did not answer in 0\.2s"):
        find({"credsStore": "own"}, "while echo; do sleep 0.1; done & wait")
