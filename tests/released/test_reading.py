"""Today's pinbot takes over where each release left off. holdings.py says what became of each image."""

import json

import pytest
from released import recordings
from released.fixed_registry import HOST, NAMESPACE

from support import images, oci
from support.images.client import Repository
from support.project import INI


@pytest.fixture(scope="module", params=recordings.RELEASES)
def released(request):
    return recordings.load("holdings", request.param)


@pytest.fixture
def project(restored):
    return restored


def trust_staging(project):
    """No release before receipts wrote any."""
    project.commit({INI: project.read().replace("[pinbot]", "[pinbot]\ntrust: staging")})


def test_pins_are_current_declines_hold_and_builds_are_found(project, released):
    assert project.pinbot("plan", "ci_data", "--json").images["ci_data"]["to_build"] == ["linux/amd64"]
    trust_staging(project)
    planned = project.pinbot("plan", "--json").images

    assert {name: image["action"] for name, image in planned.items()} == {
        "ci_cpu": "current",
        "ci_gpu": "validate",
        "ci_lint": "declined",
        "ci_docs": "declined",
        "ci_data": "build",
        "ci_large": "build",
        "ci_new": "build",
    }
    assert planned["ci_data"]["to_build"] == [] and planned["ci_new"]["to_build"] == ["linux/amd64"]

    # The rollback is known to be one, and not a pin that went backwards by mistake.
    findings = project.pinbot("check", "--against", released["before rollback"], "--json").json
    assert [each for each in findings if each["name"] in ("ci_cpu", "ci_lint") and each["level"] == "error"] == []


def test_summaries_and_stored_inputs_say_what_changed(project, released):
    difference = project.pinbot("diff", "ci_cpu", "--json", env=project.without_engine()).json
    assert not recordings.lost(released["diff"], difference)

    project.commit({"images/ci_cpu/installed": "P:libcpu\nV:3.0\n\n"})
    (reason,) = project.pinbot("plan", "ci_cpu", "--json").images["ci_cpu"]["reasons"]
    assert "images/ci_cpu/installed" in reason and "Dockerfile" not in reason


@pytest.mark.parametrize("released", [recordings.FIRST], indirect=True)
def test_show_opens_evidence_that_does_not_say_who(project):
    shown = project.pinbot("show", "ci_cpu", "--json", env=project.without_engine()).json

    assert shown["checks"] and all(each["result"] == "passed" and not each["provenance"] for each in shown["checks"])
    assert "libcpu" in shown["platforms"]["linux/amd64"]["packages"]["apk"]
    assert "Validated  not recorded" in project.pinbot("show", "ci_cpu").out


def test_the_open_proposal_needs_new_passes_and_a_plan_file_updates_it(project, released, tmp_path):
    """The waiting image's summary does not say which rules it passed, and a restored image cannot be run."""
    github = project.github
    (pull,) = github.open_pulls
    tip, waiting = pull.head_sha, project.proposed["ci_gpu"]

    again = project.pinbot("plan", "ci_cpu", "--json").images["ci_gpu"]
    result = project.pinbot("bump", "ci_cpu", "ci_lint", "ci_docs", "--json", code=3, env=project.without_engine())

    assert again["proposed"] == waiting and "images/ci_gpu/installed" in again["reasons"][0]  # from its summary
    assert result.json["changed"] is False and result.json["pull_request"]["url"] == pull.html_url
    assert github.git("rev-parse", pull.head) == tip

    (tmp_path / "plan.json").write_text(released["plan"])
    project.pinbot("bump", "--plan", tmp_path / "plan.json")

    plan, proposed = json.loads(released["plan"]), project.proposed
    assert github.open_pulls == [pull] and len(github.pulls) == len(released["pulls"])
    assert github.git("rev-list", "--count", f"main..{pull.head}") == "1"  # the old commit is known as pinbot's own
    assert proposed["ci_gpu"] == project.pins()["ci_gpu"] and f"/ci-new:{plan['stamp']}@" in proposed["ci_new"]
    for image in plan["images"]:
        labels = images.config_of(proposed[image["name"]])["config"]["Labels"]
        assert labels["dev.pinbot.fingerprint"] == image["fingerprint"]
    # The plan takes it for built, but it has no receipt.
    assert images.digest_of(proposed["ci_data"]) not in released["registry"]["tags"]["acme/staging/ci_data"].values()


def test_evidence_opens_and_that_of_a_higher_version_is_no_pass(project):
    path = f"{NAMESPACE}/staging/ci_large"
    (stored,) = evidence_in(path)
    failure, manifest = images.document_of(stored), images.manifest_of(stored)
    assert failure["result"] == "failed"

    project.github.close(project.github.open_pulls[0].number)  # or its image would be validated too

    # Keys may come to cover more, so the release's document is put wherever today's pinbot keeps its own.
    trust_staging(project)  # which also gives today's evidence another commit
    project.pinbot("validate", "ci_large", code=1)
    replace_evidence(path, manifest, failure)

    checks = project.pinbot("promote", "ci_large", "--json", code=1).images["ci_large"]["checks"]

    shown = {key: value for key, value in failure.items() if "inventory" not in key and key != "roster"}
    assert not recordings.lost([shown], checks)

    replace_evidence(path, manifest, failure | {"result": "passed", "problems": [], "version": 99})
    project.pinbot("promote", "ci_large", code=1)
    assert images.tags_of(HOST, f"{NAMESPACE}/ci-large") == []


def test_a_plan_may_gain_fields_but_not_a_version(project, released, tmp_path):
    plan, file = json.loads(released["plan"]), tmp_path / "plan.json"

    file.write_text(json.dumps(plan | {"later": 1, "images": [image | {"later": 1} for image in plan["images"]]}))
    followed = project.pinbot("bump", "--dry-run", "--plan", file, "--json").json
    assert not recordings.lost(plan, followed)

    file.write_text(json.dumps(plan | {"version": 99}))
    project.pinbot("bump", "--dry-run", "--plan", file, code=2)


def evidence_in(path):
    return [f"{HOST}/{path}:{tag}" for tag in images.tags_of(HOST, path) if tag.startswith("evidence-")]


def replace_evidence(path, manifest, document):
    repository = Repository(HOST, path)
    layer = repository.put_blob(manifest["artifactType"], json.dumps(document, sort_keys=True).encode())
    data = json.dumps(manifest | {"layers": [layer]}).encode()
    for reference in evidence_in(path):
        repository.put_raw_manifest(oci.OCI_MANIFEST, data, reference.rpartition(":")[2])
