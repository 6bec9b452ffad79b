"""`resolve`, with its fallback to staging."""

import pytest

from support.faults import Reply


def written(project, folder=".docker-image-names"):
    return {path.name: path.read_text() for path in (project.root / folder).glob("*")}


def test_writes_a_file_for_each_name_and_falls_back_only_for_a_tag_that_production_lacks(project, push, pin):
    for name in ("ci-cpu:1", "staging/ci_cpu:1", "ci-gpu:1", "staging/ci_gpu:2"):
        push(name)
    pin(ci_cpu="ci-cpu:1", ci_gpu="ci-gpu:2", ci_lint="ci-lint:1")

    result = project.pinbot("resolve", "ci_cpu", "ci_gpu")
    project.pinbot("resolve", "ci_cpu", "--base-dir", "out/names")

    production, staging = f"{project.registry}/ci-cpu:1", f"{project.registry}/staging/ci_gpu:2"
    assert written(project) == {"ci_cpu": production, "ci_gpu": staging}
    assert written(project, "out/names") == {"ci_cpu": production}
    assert "ci_gpu resolves to staging" in result.err


def test_a_tag_that_neither_has_is_refused_and_nothing_is_written(project, push, pin):
    push("ci-cpu:1")
    push("staging/ci_gpu:1")
    pin(ci_cpu="ci-cpu:1", ci_gpu="ci-gpu:2")

    assert "ci-gpu:2 does not exist, nor does" in project.pinbot("resolve", "ci_*", code=1).err
    assert written(project) == {}


def test_a_pinned_digest_does_not_fall_back_to_another_image(project, push, pin):
    push("staging/ci:1")
    pin(ci=f"ci:1@{push('elsewhere:2')}")

    assert "does not exist" in project.pinbot("resolve", "ci", code=1).err


@pytest.mark.parametrize("status", [403, 429, 503])
def test_a_failed_look_up_is_not_a_missing_tag(project, proxy, push, pin, status):
    push("staging/ci:1")
    pin(ci="ci:1")
    proxy.intercept = lambda r: Reply(status, {"Retry-After": "0"}) if f"{project.namespace}/ci/" in r.path else None

    assert str(status) in project.pinbot("resolve", "ci", code=3).err
    assert written(project) == {}


def test_lookup_only_prints_the_pin_without_the_network(project, proxy, pin):
    pin(ci="ci:1")

    assert project.pinbot("resolve", "--lookup-only", "ci").out == f"{project.registry}/ci:1\n"
    assert "either names or --lookup-only" in project.pinbot("resolve", code=2).err
    assert proxy.requests == [] and written(project) == {}
