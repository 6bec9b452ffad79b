"""Validating an image that only the engine has."""

from validation.candidates import evidence

from support import images
from support.faults import Reply, always


def test_a_check_that_needs_a_pin_that_cannot_be_pulled_has_no_verdict_until_it_can(project, proxy, registry):
    repository = f"{project.namespace}/ci"
    images.push_image(registry, repository, "1", busybox=True, env={"ONLY_IN": project.namespace})
    check = "[check speed]\nrun: cat /version || echo 1\nmetric.time: ^(\\d+)\nlimit.time: <= 2x"
    files = {"Dockerfile": "FROM @BASE@\nCOPY version /version\n", "version": "9\n"}
    recipe = "[image ci]\ndockerfile: Dockerfile\nchecks: speed\nmax_size: 0.1MB"
    project.configure(f"{recipe}\n{check}", files, pins="ci: @REGISTRY@/ci:1")

    refuse = always("GET", f"{repository}/", Reply(403))
    proxy.intercept = lambda request: refuse(request) if "docker/" in request.headers.get("User-Agent", "") else None
    alone = project.pinbot("try", "ci", "--json", code=3)
    proxy.intercept = refuse
    unread = project.pinbot("try", "ci", code=3)
    proxy.intercept = lambda request: None
    compared = project.pinbot("try", "ci", code=1)

    for result in (alone, unread):
        assert "check speed cannot be judged without the pinned image" in result.err
    assert "max_size (100.0 kB compressed) cannot be judged here" in alone.err
    assert list(evidence(alone)["built-in gates"]["sizes"]) == ["local"]
    assert "metric time is 9; the limit is <= 2x of the pinned 1" in compared.err
    assert "pinbot run ci --local --platform linux/amd64 --check speed" in compared.err
