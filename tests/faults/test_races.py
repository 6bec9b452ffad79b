"""Two bumps at once, and staging tags that move under a run."""

import copy
import threading

import pytest

from support import images
from support.project import INI
from support.staged import TAG, Staged


def second_checkout(trial):
    other = copy.copy(trial.project)
    other.root = trial.project.root.with_name("second")
    trial.project.git("clone", "--quiet", trial.github.clone_url, str(other.root))
    return other


def assert_one_proposal(trial, undisturbed):
    trial.assert_sound()
    trial.project.pinbot("bump")
    # Each run may have promoted a build of its own.
    assert trial.outcome() | {"production": None} == undisturbed.outcome | {"production": None}


@pytest.mark.parametrize(
    "kind",
    [
        "PUT /v2//staging/manifests/fp-",
        "pinbot PUT /v2//staging/manifests/evidence-",
        "pinbot PUT /v2//production/manifests/*",
        "git POST /acme/widgets.git/git-receive-pack",
        "PyGithub POST /api/v3/repos/acme/widgets/pulls",
        "PyGithub PATCH",
    ],
)
def test_a_second_bump_overtakes_the_first(trial, undisturbed, kind):
    """The first is held just before a write, for as long as the second takes."""
    other, results, is_taken = second_checkout(trial), [], threading.Lock()

    def overtake(step):
        is_probe = step.kind.endswith("/pulls") and step.nth == 1
        if kind in step.kind and not is_probe and is_taken.acquire(blocking=False):
            results.append(other.pinbot("bump", code=None))

    trial.disturb(overtake)
    results.append(trial.project.pinbot("bump", code=None))

    assert len(results) == 2
    for result in results:
        assert result.code == 0 or (result.code == 1 and "during this run" in result.err), result.err
    assert_one_proposal(trial, undisturbed)


def test_two_bumps_start_together(trial, undisturbed):
    runs = [each.start("bump") for each in (trial.project, second_checkout(trial))]
    said = [run.communicate()[1] for run in runs]

    assert 0 in [run.returncode for run in runs] and "Traceback" not in "".join(said), said
    assert_one_proposal(trial, undisturbed)


@pytest.fixture
def staged(project, proxy, registry):
    """Its check passes on the image that has the tag at first, and on no other."""
    staged = Staged(project, registry)
    staged.good = staged.push()["digest"]
    staged.configure('checks: smoke\n[check smoke]\nrun: test "$(cat /version)" = 1')
    return staged


def test_a_tag_that_moves_during_a_bump_changes_nothing(project, proxy, staged):
    proxy.rival = lambda request: "/manifests/evidence-" in request.path and staged.push(version="2")

    staged.run()

    assert images.digest_of(f"{staged.staging}:{TAG}") != staged.good
    assert images.digest_of(f"{staged.production}:{TAG}") == staged.good
    assert project.proposed["ci_cpu"].endswith(staged.good)


def test_a_tag_that_moves_between_stages_is_not_promoted(project, staged, tmp_path):
    (plan := tmp_path / "plan.json").write_text(project.pinbot("plan", "--tag", TAG, "--json").out)
    staged.run("validate")
    staged.push(version="2")

    assert "there is no evidence for built-in gates" in staged.run("promote", code=1).err
    assert "check smoke on linux/amd64 failed" in staged.run(code=1).err
    assert images.tags_of(staged.host, staged.production_path) == []

    project.pinbot("promote", "--plan", plan)  # which holds the digest
    assert images.digest_of(f"{staged.production}:{TAG}") == staged.good


def test_a_build_that_is_replaced_between_stages_is_validated_anew(trial, undisturbed, registry):
    project = trial.project
    project.commit({INI: project.read().replace("[pinbot]", "[pinbot]\ntrust: staging")})
    project.pinbot("build")
    project.pinbot("validate")
    (tag,) = (tag for tag in images.tags_of(registry, trial.staging) if tag.startswith("fp-"))
    labels = images.config_of(f"{registry}/{trial.staging}:{tag}")["config"]["Labels"]
    twin = images.push_image(registry, trial.staging, tag, busybox=True, labels=labels, files={"version": b"other"})

    assert "there is no evidence" in project.pinbot("promote", code=1).err
    assert images.tags_of(registry, trial.production) == []

    project.pinbot("bump")
    trial.assert_sound()
    assert twin["digest"] in images.parts_of(project.proposed["ci_cpu"])
