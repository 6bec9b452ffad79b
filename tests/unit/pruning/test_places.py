"""Which repositories are read, and which are pruned."""

from pinbot.core.config.config import Config
from pinbot.core.pins.ini import Ini
from pinbot.features.prune.rules import Places

INI = b"""
[pins]
parent: registry.test/parent:20260101-000000-abcdef123
child:
taken: registry.test/taken:gpu-20260101-000000-abcdef123
theirs: registry.test/ubuntu:24.04
followed: registry.test/shared:20260101-000000-abcdef123
[pinbot]
staging: registry.test/staging/{name}
[image parent]
dockerfile: Dockerfile
[image child]
dockerfile: Dockerfile
production: registry.test/shared
args: PARENT={image:parent}
[image unpinned]
follow: main
production: registry.test/staging/taken
[image followed]
follow: newest
"""
CONFIG = Config(Ini(INI, "docker-images.ini"), {})


def paths(repositories):
    return {repository.path for repository in repositories}


def test_repositories_that_others_publish_to_are_never_pruned():
    places = Places([CONFIG], CONFIG.recipes)
    staging = {"staging/parent", "staging/child"}
    assert paths(places.prunable(production=False)) == staging
    assert paths(places.prunable(production=True)) == staging | {"parent", "taken"}
    assert places.templates == {"{stamp}", "gpu-{stamp}"}


def test_the_images_that_are_not_named_are_only_read():
    places = Places([CONFIG], ["parent"])
    assert paths(places.prunable(production=True)) == {"staging/parent", "parent"}
    assert places.listed == Places([CONFIG], CONFIG.recipes).listed
