"""Pruning what real bumps leave, in the registry while another runs, and in the engine."""

import threading
import time

from support import images


def test_a_running_bump_keeps_the_old_build_that_it_reuses_and_the_engine_what_is_in_use(project, proxy):
    name = f"app_{project.namespace}"  # the engine is shared with other tests
    project.with_images(name, settings="keep: 1s")
    pins = []
    for version in (1, 2, 3):
        project.change(name, version)
        project.pinbot("bump")
        pins.append(project.proposed[name])
        project.docker("pull", "--quiet", pins[-1])
    project.merge()
    project.write({f"images/{name}/version": "tried\n"})
    project.pinbot("try")
    project.change(name, 1)
    time.sleep(1)

    # The bump has planned on the first build, and has yet to write anything that would show it.
    pruned, once = [], threading.Lock()

    def prune_first(request):
        if request.method == "PUT" and once.acquire(blocking=False):
            pruned.extend(project.pinbot("prune", "--production", "--yes", "--json").json["images"])

    proxy.intercept = prune_first
    project.pinbot("bump")
    time.sleep(1)  # so that it is no longer young
    project.pinbot("prune", "--production", "--yes")
    assert project.pinbot("plan", "--json").images[name]["action"] == "proposed"
    project.merge()

    assert sorted(each["store"] for each in pruned) == ["production", "staging"]
    assert [bool(images.digest_of(pin)) for pin in pins] == [True, False, True]
    assert project.pins()[name].partition("@")[2] == pins[0].partition("@")[2]
    assert images.parts_of(project.pins()[name])

    listed = project.docker("images", "--format={{.Repository}}:{{.Tag}}", f"localhost/pinbot/*{project.namespace}*")
    container = project.docker("create", listed.strip()).strip()
    try:
        result = project.pinbot("prune", "--local", "--yes", "--json").json
    finally:
        project.docker("rm", container)
    title = f"--filter=label=org.opencontainers.image.title={name}"
    left = set(project.docker("images", "--quiet", "--no-trunc", title).split())
    assert {each["reason"] for each in result["spared"]} == {"used by a container", "the pin before today's", "pinned"}
    assert {each["digests"][0] for each in result["spared"]} == left
    assert {each["created"] for each in result["images"]} == {pruned[0]["created"]}  # the second build
