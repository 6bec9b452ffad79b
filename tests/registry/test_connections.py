"""TLS, plain HTTP, and registries that are not there."""

import pytest

from support import images, logins
from support.certificate import FAR
from support.faults import Reply, always
from support.staged import TAG


def far(project, host):
    project.env["no_proxy"] += f",{FAR}"
    return host.replace("127.0.0.1", FAR)


@pytest.mark.parametrize("variable", ["SSL_CERT_FILE", "REQUESTS_CA_BUNDLE"])
def test_trusts_the_named_certificate_authority(project, guarded, variable):
    server, staged = guarded(tls=True)
    staged.pin(far(project, server.host))

    result = project.pinbot("resolve", "ci_cpu", env={"SSL_CERT_FILE": None} | {variable: str(server.ca)})

    assert result.out.endswith(f"/ci-cpu:{TAG}\n")


def test_refuses_an_unknown_certificate_even_on_loopback(project, guarded):
    _, staged = guarded(tls=True)
    staged.pin()

    result = project.pinbot("resolve", "ci_cpu", code=3, env={"SSL_CERT_FILE": None})

    assert "certificate verify failed" in result.err and "$REQUESTS_CA_BUNDLE" in result.err


@pytest.mark.parametrize("content", [None, "not a certificate"])
def test_explains_a_bundle_that_cannot_be_read(project, guarded, tmp_path, content):
    _, staged = guarded(tls=True)
    staged.pin()
    if content:
        (tmp_path / "ca.pem").write_text(content)

    result = project.pinbot("resolve", "ci_cpu", code=3, env={"REQUESTS_CA_BUNDLE": str(tmp_path / "ca.pem")})

    assert "must name a file of PEM certificates" in result.err


def test_plain_http_has_to_be_allowed(project, proxy, staged):
    host = far(project, proxy.host)
    staged.pin(host)

    refused = project.pinbot("resolve", "ci_cpu", code=3)
    assert "under 'insecure' in [pinbot]" in refused.err and proxy.requests == []

    project.configure("", pins=f"ci_cpu: {host}/{staged.production_path}:{TAG}", settings=f"insecure: {host}")
    assert host in project.pinbot("resolve", "ci_cpu").out


def test_a_registry_on_tls_cannot_have_the_password_sent_in_the_clear(project, guarded, proxy):
    server, staged = guarded(auth="token", tls=True, realm=f"{proxy.url}/token")
    staged.pin()
    logins.log_in(project, server)

    result = project.pinbot("resolve", "ci_cpu", code=3)

    assert "which is not HTTPS" in result.err and proxy.requests == []


def test_a_web_server_is_not_an_empty_registry(project, proxy, staged):
    staged.pin()
    proxy.intercept = always("GET", "", Reply(404, body=b"<html>Not found</html>"))

    result = project.pinbot("resolve", "ci_cpu", code=3)

    assert f"check that {proxy.host} is a container registry" in result.err


def test_a_registry_that_is_down_leaves_the_pull_request_as_it_is(project, github, guarded):
    server, staged = guarded()
    staged.push()
    staged.configure()
    staged.run()
    before = len(github.writes), project.proposed
    server.stop()

    commands = ("bump",), ("plan",), ("bump", "--tag", TAG)
    for process in [project.start(*command) for command in commands]:
        _, err = process.communicate()
        assert process.returncode == 3, err
        assert server.host in err and "Connection refused" in err and "a rerun goes on" in err

    assert (len(github.writes), project.proposed) == before and len(github.open_pulls) == 1
    server.start()
    assert staged.run().out.count("Nothing to do") == 1


def test_a_registry_that_is_down_gives_no_verdict_on_a_pin(project, closed_port, registry):
    images.push_image(registry, f"{project.namespace}/staging/ci_cpu", TAG)
    project.configure("", pins=f"ci_cpu: {closed_port}/ci-cpu:{TAG}")

    commands = ("status",), ("check",), ("resolve", "ci_cpu"), ("set", "ci_cpu", f"{closed_port}/ci-cpu:2")
    for process in [project.start(*command) for command in commands]:
        said = "".join(process.communicate())
        assert process.returncode == 3, said
        assert "Connection refused" in said and "missing" not in said and "does not exist" not in said

    assert project.git("status", "--porcelain") == ""
