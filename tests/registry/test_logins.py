"""Basic and token authentication, with credentials from wherever Docker keeps them."""

import pytest

from support import images, logins
from support.faults import Reply, always
from support.staged import TAG


@pytest.mark.parametrize("auth", ["basic", "token"])
def test_builds_and_promotes_behind_tls_and_a_login(project, guarded, auth):
    server, staged = guarded(auth=auth, tls=True)
    logins.log_in(project, server)
    project.with_images("ci_cpu")

    project.pinbot("bump")

    (tag,) = staged.promoted
    assert staged.is_promoted(tag)
    assert project.proposed["ci_cpu"].startswith(f"{server.host}/{staged.production_path}:{tag}@")


@pytest.mark.parametrize("auth", ["basic", "token"])
def test_a_wrong_or_missing_login_is_unknown_and_says_what_to_do(project, guarded, auth):
    server, staged = guarded(auth=auth)
    staged.pin()

    missing = project.pinbot("resolve", "ci_cpu", code=3)
    logins.use(project, logins.auths(server.host, server.username, "not-the-password"))
    wrong = project.pinbot("resolve", "ci_cpu", code=3)

    assert "401" in missing.err and f"login {server.host}'" in missing.err
    assert "401" in wrong.err and f"check the login for {server.host} in {project.env['DOCKER_CONFIG']}" in wrong.err


def test_an_account_that_only_reads_is_found_out_before_any_build(project, guarded):
    server, _ = guarded(auth="token")
    logins.use(project, logins.auths(server.host, *server.reader))
    project.with_images("ci_cpu")

    result = project.pinbot("bump", code=3, env=project.without_engine())

    assert f"cannot push to {project.registry}/" in result.err and "engine" not in result.err


def test_a_hosts_own_helper_beats_the_store_which_beats_the_file(project, guarded):
    server, staged = guarded(auth="basic")
    staged.pin()
    logins.Helper(project, "right").store(server.host, server.username, server.password)
    logins.Helper(project, "wrong").store(server.host, server.username, "not-the-password")
    logins.Helper(project, "empty")
    right, wrong = (logins.auths(server.host, server.username, each) for each in (server.password, "not-it-either"))

    for config, code in (
        (wrong | {"credsStore": "wrong", "credHelpers": {server.host: "right"}}, 0),
        (wrong | {"credsStore": "right", "credHelpers": {"another.invalid": "wrong"}}, 0),
        (right | {"credsStore": "empty"}, 0),
        (right | {"credsStore": "wrong"}, 3),
    ):
        logins.use(project, config)
        assert project.pinbot("resolve", "ci_cpu", code=None).code == code, config


@pytest.mark.parametrize("kept_in", ["the file", "a helper"])
def test_exchanges_an_identity_token(project, guarded, kept_in):
    server, staged = guarded(auth="token")
    staged.push()
    staged.configure()
    if kept_in == "a helper":
        logins.Helper(project, "vault").store(server.host, "<token>", server.identity_token)
        logins.use(project, {"credsStore": "vault"})
    else:
        entry = {"auth": logins.encoded("00000000", ""), "identitytoken": server.identity_token}
        logins.use(project, {"auths": {server.host: entry}})

    staged.run()

    assert staged.is_promoted()
    assert {request.method for request in server.tokens.requests if request.is_pinbots} == {"POST"}


def test_an_identity_token_follows_no_redirect_to_another_host(project, guarded, proxy):
    server, staged = guarded(auth="token")
    staged.pin()
    logins.use(project, {"auths": {server.host: {"identitytoken": server.identity_token}}})
    server.tokens.intercept = always("POST", "", Reply(307, {"Location": f"{proxy.url}/token"}))

    assert "answered 307" in project.pinbot("resolve", "ci_cpu", code=3).err
    assert proxy.requests == []


@pytest.mark.parametrize(
    "config",
    [
        "{not json",
        "[1]",
        '{"auths": {"HOST": {"auth": "not base64"}}}',
        '{"auths": {"HOST": {"identitytoken": 7}}}',
        '{"credsStore": "not-installed"}',
        '{"credsStore": "babbles"}',
    ],
)
def test_credentials_that_cannot_be_read_are_an_error(project, proxy, staged, config):
    proxy.bearer = True
    staged.pin()
    logins.Helper(project, "babbles").path.write_text("#!/bin/sh\necho hello\n")
    logins.use(project, config.replace("HOST", proxy.host))

    result = project.pinbot("resolve", "ci_cpu", code=3)

    problem = "is not installed" if "not-installed" in config else f"cannot read the credentials for {proxy.host}"
    assert problem in result.err and "config.json" in result.err


def test_an_open_registry_gets_no_credentials(project, proxy, staged, tmp_path):
    staged.pin()
    logins.log_in(project, proxy)
    (tmp_path / ".netrc").write_text("default login someone password from-netrc\n")

    project.pinbot("status")

    assert proxy.requests and not any(request.authorized for request in proxy.requests)


def test_reads_a_realm_that_holds_commas_and_a_query(project, proxy, staged):
    proxy.bearer = True
    logins.log_in(project, proxy)
    staged.pin()
    challenge = f'Basic realm="old", Bearer realm="{proxy.url}/token?tenant=a,b=c",service="test-proxy"'
    proxy.intercept = always("GET", "^/v2/$", Reply(401, {"WWW-Authenticate": challenge}))

    project.pinbot("resolve", "ci_cpu")

    (asked,) = (request.query for request in proxy.requests if request.path == "/token")
    assert asked == {"tenant": "a,b=c", "service": "test-proxy", "scope": f"repository:{staged.production_path}:pull"}


def test_logs_in_where_only_repositories_are_guarded(project, proxy, staged):
    proxy.bearer = True
    logins.log_in(project, proxy)
    staged.pin()
    proxy.intercept = always("GET", "^/v2/$", Reply(200))

    assert TAG in project.pinbot("resolve", "ci_cpu").out


@pytest.mark.parametrize("body", [b"{}", rb'{"token": "two\nlines"}'])
def test_a_token_server_that_grants_no_token_is_named(project, proxy, staged, body):
    proxy.bearer = True
    staged.pin()
    proxy.intercept = always("GET", "^/token", Reply(200, body=body))

    assert f"GET {proxy.url}/token gave no token" in project.pinbot("resolve", "ci_cpu", code=3).err


def test_renews_tokens_that_expire_during_a_copy(project, proxy, staged):
    proxy.bearer, proxy.mounts = True, "ignore"
    logins.log_in(project, proxy)
    layer = staged.push_large()
    staged.configure()
    staged.run("validate")
    moments = {("GET", layer["digest"]), ("PUT", layer["digest"]), ("PUT", TAG)}

    def expire(request):
        moment = request.method, request.query.get("digest") or request.path.rpartition("/")[2]
        if moment in moments:
            moments.remove(moment)
            proxy.expire_tokens()

    proxy.intercept = expire
    staged.run("promote")

    assert not moments and staged.is_promoted()


def test_asks_a_helper_again_for_a_password_that_ran_out(project, proxy, staged):
    proxy.bearer = True
    helper = logins.Helper(project, "hourly")
    helper.store(proxy.host, proxy.username, proxy.password)
    logins.use(project, {"credsStore": "hourly"})
    staged.push()
    staged.configure()

    def rotate(request):
        if request.method == "PUT" and "/manifests/evidence-" in request.path and proxy.password != "the-next-one":
            proxy.password = "the-next-one"
            helper.store(proxy.host, proxy.username, proxy.password)
            proxy.expire_tokens()

    proxy.after = rotate
    staged.run()

    assert proxy.password == "the-next-one" and staged.is_promoted()


def test_production_can_be_another_account_on_the_same_host(project, proxy, staged, tmp_path):
    proxy.bearer = True
    proxy.accounts = {("stager", "staging-password"): "/staging/", ("releaser", "release-password"): "/ci-cpu$"}
    logins.use(project, logins.auths(proxy.host, "stager", "staging-password"))
    second = tmp_path / "production"
    env = {"PINBOT_PRODUCTION_DOCKER_CONFIG": str(second)}
    staged.push()
    staged.configure()

    assert f"cannot push to {project.registry}/ci-cpu" in staged.run(code=3).err
    assert f"run 'docker --config {second} login {proxy.host}'" in staged.run(code=3, env=env).err
    logins.docker_config(second, logins.auths(proxy.host, "releaser", "release-password"))
    staged.run(env=env)

    assert staged.is_promoted()
    project.merge()
    assert project.pinbot("status", "--json", env=env).json[0]["digest"] == images.digest_of(f"{staged.staging}:{TAG}")
