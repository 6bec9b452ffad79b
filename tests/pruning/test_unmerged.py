"""The build of a pull request is not offered as a newer image, and goes with its branch."""

import time

from support import images

TWO_STAGES = (
    "FROM @BASE@ AS builder\nCOPY version /\nRUN cp /version /made\nFROM @BASE@\nCOPY --from=builder /made /version\n"
)


def test_a_pull_requests_build_is_not_offered_and_goes_with_its_branch(project, proxy):
    proxy.known_types = True  # as on GitLab, where evidence has the types of an image
    recipe = "network: none\ncache_stages: yes"
    project.with_images("app", recipe=recipe, settings="keep: 1s", files={"images/app/Dockerfile": TWO_STAGES})
    project.pinbot("bump")
    project.merge()
    staging = project.host, f"{project.namespace}/staging/app"
    of_main = images.tags_of(*staging)
    time.sleep(1)  # so that the next stamp is later than the pin's
    project.git("switch", "--quiet", "--create", "feature")
    project.change("app", 2)
    in_ci = {"GITHUB_HEAD_REF": "feature", "GITHUB_BASE_REF": "main"}
    project.pinbot("build", "--changed", "--platform", "linux/amd64", env=in_ci)
    project.pinbot("validate", "--changed", "--platform", "linux/amd64", env=in_ci)

    collected = project.pinbot("validate", "--changed", "--collect", "--json", env=in_ci).images["app"]["reference"]

    project.git("switch", "--quiet", "main")
    repository, _, digest = collected.partition("@")
    assert images.digest_of(f"{repository}:joined-{digest[7:]}") == digest
    assert project.pinbot("status", "--json").json[0]["newer_tag"] is None
    assert project.pinbot("plan", "--tag", "newest", "--json").images["app"]["action"] == "current"

    project.pinbot("prune", "--yes")
    assert images.digest_of(collected)
    assert any("-stage-" in tag for tag in images.tags_of(*staging) if tag not in of_main)
    project.git("branch", "--quiet", "-D", "feature")
    project.pinbot("prune", "--yes")
    assert not images.digest_of(collected)
    assert images.tags_of(*staging) == of_main  # so prune knows each tag that the branch's run wrote
