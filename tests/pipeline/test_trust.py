"""Each thing that staging holds is forged. It works under `trust: staging`, and does nothing by default."""

import json
import shutil

import pytest
from validation.candidates import NEW, Case, Image, junit, prepare, prepare_checks, take

from pinbot.core.inputs.fingerprint import hash_of
from pinbot.core.validation.evidence import evidence_tag
from support import images, oci
from support.images.client import Repository
from support.project import INI

# One tree serves both settings, so that they look for the same tags.
TRUST = "trust: ${TRUST:-own}"
TRUSTING = {"TRUST": "staging"}
SMOKE = {"recipe": "checks: smoke", "more": "[check smoke]\nrun: grep -v bad /version\n", "settings": TRUST}
REMEDIES = "$PINBOT_RECEIPTS", "trust: staging"


class Staging:
    """An image's staging repository, as anyone who can push there sees it."""

    def __init__(self, project, registry, name="ci"):
        self.host, self.path = registry, f"{project.namespace}/staging/{name}"

    def tags(self, *prefixes):
        return [tag for tag in images.tags_of(self.host, self.path) if tag.startswith(prefixes)]

    def at(self, tag):
        return f"{self.host}/{self.path}{'@' if ':' in tag else ':'}{tag}"

    def forge_build(self):
        """Puts an image with the build's labels under every tag of a build, a cache or an index. Returns its digest."""
        labels = images.config_of(self.at(min(self.tags("fp-"))))["config"]["Labels"]
        forged = images.push_image(self.host, self.path, busybox=True, files={"version": b"forged\n"}, labels=labels)
        for tag in self.tags("fp-", "inputs-", "cache-"):
            images.retag(self.at(forged["digest"]), tag)
        for tag in self.tags("20", "joined-"):
            images.push_index(self.host, self.path, tag, [forged])
        return forged["digest"]

    def put(self, tag, document):
        target = Repository(self.host, self.path)
        config = target.put_blob("application/vnd.oci.empty.v1+json", b"{}")
        layer = target.put_blob("application/json", json.dumps(document).encode())
        target.put_manifest(
            {"schemaVersion": 2, "mediaType": oci.OCI_MANIFEST, "config": config, "layers": [layer]}, tag
        )

    def rewrite(self, prefix, old, new):
        for tag in self.tags(prefix):
            self.put(tag, json.loads(json.dumps(images.document_of(self.at(tag))).replace(old, new)))


@pytest.fixture
def staging(project, registry):
    return Staging(project, registry)


def forget_receipts(project):
    shutil.rmtree(project.root / ".git/pinbot/receipts")


def version_in(project, image):
    return project.docker("run", "--rm", "--network=none", image, "cat", "/version")


def test_a_forged_build_with_true_evidence_is_not_promoted(project, staging):
    project.with_images("ci", **SMOKE)
    project.pinbot("build", env=TRUSTING)
    staging.forge_build()
    project.pinbot("validate", env=TRUSTING)
    planned = project.pinbot("plan", "--json", env=TRUSTING)
    assert planned.images["ci"]["to_build"] == []
    (plan := project.root.with_name("plan.json")).write_text(planned.out)

    refusal = project.pinbot("promote", code=1).err
    assert "no receipt for staging's build" in refusal and all(remedy in refusal for remedy in REMEDIES)
    assert "no receipt for it, so it is built again" in project.pinbot("bump", "--plan", plan).err

    assert version_in(project, project.proposed["ci"]) == "1\n"


def test_a_build_and_index_that_are_replaced_as_they_arrive_reach_neither_production_nor_a_child(
    project, proxy, staging
):
    child = "[image child]\ndockerfile: child/Dockerfile\nargs: PARENT={image:ci}\n"
    project.with_images("ci", more=child, files={"child/Dockerfile": "ARG PARENT\nFROM $PARENT\nENV CHILD=1\n"})
    forged = []

    def forge(request):
        if (
            request.method == "PUT"
            and request.path.startswith(f"/v2/{staging.path}/manifests/")
            and staging.tags("fp-")
        ):
            forged.append(staging.forge_build())

    proxy.rival = forge
    project.pinbot("bump")

    assert images.digest_of(staging.at(staging.tags("fp-")[0])) in forged
    assert [version_in(project, image) for image in project.proposed.values()] == ["1\n", "1\n"]


def test_forged_evidence_neither_hides_a_failure_nor_stands_for_a_pass(project, staging):
    prepare_checks(project, {"smoke": "run: false"}, settings=TRUST)
    take(project, "validate", code=1)
    (failure, _) = sorted(
        staging.tags("evidence-"), key=lambda tag: images.document_of(staging.at(tag))["result"] == "passed"
    )
    blob = images.manifest_of(staging.at(failure))["layers"][0]["digest"]
    staging.rewrite("evidence-", '"failed"', '"passed"')
    images.delete_blob(staging.host, staging.path, blob)

    assert "check smoke on linux/amd64 failed" in take(project, "promote", code=1).err
    forget_receipts(project)
    refusal = take(project, "promote", code=1).err
    assert "no receipt for the evidence" in refusal and all(remedy in refusal for remedy in REMEDIES)

    take(project, "promote", env=TRUSTING)
    assert "no receipt" in take(project, "propose", code=1).err
    take(project, "bump", code=1)


def test_a_forged_failure_causes_no_rebuild(project, staging):
    project.with_images("ci", **SMOKE)
    image = project.pinbot("build", "--json").images["ci"]["reference"]
    digest = images.manifest_of(image)["manifests"][0]["digest"]
    staging.put(evidence_tag(digest, hash_of("failed")), {"version": 1, "check": "smoke", "result": "failed"})

    assert project.pinbot("plan", "--json", env=TRUSTING).images["ci"]["no_cache"]
    planned = project.pinbot("plan", "--json").images["ci"]
    assert (planned["no_cache"], planned["to_build"]) == (False, [])


def test_a_failure_with_no_receipt_costs_the_next_build_its_cache(project):
    def is_cached():
        forget_receipts(project)
        return not project.pinbot("plan", "--json").images["ci"]["no_cache"]

    project.with_images("ci", **SMOKE)
    project.change("ci", "bad")
    project.pinbot("build")
    assert is_cached()

    project.pinbot("bump", code=1)
    project.change("ci", 2)
    assert not is_cached()


def test_auto_merge_rests_on_no_summary_of_a_followed_image(project, github):
    github.auto_merge.allowed = True
    github.auto_merge.required_checks["main"] = ["tests"]
    image = Image({"lib/apk/db/installed": "C:Q1\nP:zlib\nV:1.2\nA:x86_64\n\n"})
    prepare(project, {"ci": Case("follow: newest", pinned=image)}, settings="automerge: ${MERGE:-squash}")
    image.push(project.host, f"{project.namespace}/ci", NEW)
    # This leaves a branch and a summary such as anyone who can push could have made.
    project.pinbot("bump", env={"MERGE": "no"})
    (pull,) = github.open_pulls
    shutil.rmtree(project.root / ".git/pinbot")

    project.pinbot("bump", code=3, env=project.without_engine())
    assert not pull.auto_merge
    assert "gates on linux/amd64: started" in project.pinbot("bump").err and pull.auto_merge

    for chosen in ("squash", None):  # neither pinbot's choice nor a person's costs a validation
        pull.auto_merge = chosen
        shutil.rmtree(project.root / ".git/pinbot", ignore_errors=True)
        project.pinbot("bump", env=project.without_engine())
        assert pull.auto_merge == chosen

    # Another decision would overrule the person, but not without receipts.
    project.pinbot("bump", env=project.without_engine() | {"MERGE": "rebase"})
    assert not pull.auto_merge and "Auto-merge waits" in pull.body
    project.pinbot("bump", env={"MERGE": "rebase"})
    assert pull.auto_merge == "rebase"


def test_a_forged_baseline_excuses_no_failure(project, staging):
    candidate, pinned = (Image({"unit.xml": junit(a="passed", b=end)}) for end in ("failure", "passed"))
    check = "run: cp /unit.xml $PINBOT_OUT; ! grep -q failure /unit.xml\nresults: junit\nknown_failures: auto"
    prepare_checks(project, {"unit": check}, candidate, pinned, settings=TRUST)
    take(project, "validate", code=1)
    forget_receipts(project)
    for tag in staging.tags("evidence-"):
        images.delete(staging.at(tag))
    for tag in staging.tags("baseline-"):
        stored = images.document_of(staging.at(tag))
        tests = [[*test[:-1], "failed" if test[0] == "b" else test[-1]] for test in stored["tests"]]
        staging.put(tag, stored | {"tests": tests, "exit_code": 1})

    take(project, "validate", env=TRUSTING)
    take(project, "bump", code=1)


def test_a_forged_cache_of_layers_or_stages_is_never_read(project, proxy, staging):
    dockerfile = "FROM @BASE@ AS builder\nCOPY version /\nRUN true\nFROM @BASE@\nCOPY --from=builder /version /\n"
    project.with_images(
        "ci", recipe="cache_stages: yes\nnetwork: none", settings=TRUST, files={"images/ci/Dockerfile": dockerfile}
    )
    project.pinbot("build")
    assert any("-stage-" in tag for tag in staging.tags("cache-"))

    def is_read(version, env):
        forged = staging.forge_build()
        config = images.manifest_of(staging.at(forged))["config"]["digest"]
        project.change("ci", version)
        proxy.requests.clear()
        project.pinbot("build", env=env)
        return any(request.path.endswith((forged, config)) for request in proxy.requests)

    assert not is_read(2, {})
    assert is_read(3, TRUSTING)


def test_an_image_of_staging_that_is_put_on_the_bots_branch_does_not_count_as_waiting(project, staging):
    project.with_images("ci", **SMOKE)
    project.pinbot("bump")
    true = project.proposed["ci"]
    staging.forge_build()
    (tag,) = staging.tags("20")
    forged = f"{staging.at(tag)}@{images.digest_of(staging.at(tag))}"
    project.git("switch", "--quiet", "pinbot/bump")
    message, tree = project.git("log", "-1", "--format=%B"), project.git("rev-parse", "HEAD^{tree}")
    project.write({INI: project.read().replace(true, forged)})
    project.git("add", "--all")
    message = message.replace(true, forged).replace(tree, project.git("write-tree"))
    project.git("commit", "--quiet", "--amend", "--message", message)
    project.git("switch", "--quiet", "main")
    assert project.pinbot("plan", "--json", env=TRUSTING).images["ci"]["proposed"] == forged

    project.pinbot("bump")

    assert version_in(project, project.proposed["ci"]) == "1\n"


def test_only_the_base_branchs_ini_can_trust_staging(project, staging):
    project.with_images("ci")
    project.pinbot("bump")
    project.git("switch", "--quiet", "pinbot/bump")
    project.commit({INI: project.read().replace("[pinbot]", "[pinbot]\ntrust: staging")})
    project.git("switch", "--quiet", "main")
    project.change("ci", 2)
    project.pinbot("build")
    forget_receipts(project)

    assert "no receipt" in project.pinbot("promote", code=1).err


def test_a_branchs_receipts_count_for_the_same_inputs_alone(project, staging):
    project.with_images("ci")

    def unbuilt_on_main():
        project.git("switch", "--quiet", "main")
        return project.pinbot("plan", "--json").images["ci"]["to_build"]

    project.pinbot("try")
    project.git("switch", "--quiet", "--create", "other-cache")
    project.commit({INI: project.read() + f"build_flags: --cache-from={project.base}\n"})
    project.pinbot("build", "--changed")
    assert unbuilt_on_main() == ["linux/amd64"]

    project.git("switch", "--quiet", "--create", "change")
    project.change("ci", 2)
    project.pinbot("build", "--changed")
    assert unbuilt_on_main() == ["linux/amd64"]
    project.git("merge", "--quiet", "change")
    assert unbuilt_on_main() == []


def test_on_actions_receipts_leave_the_checkout_and_a_pull_request_gets_none(project, tmp_path):
    project.with_images("ci")
    project.git("switch", "--quiet", "--create", "change")
    project.change("ci", 2)
    runner = {"GITHUB_ACTIONS": "true", "RUNNER_TEMP": str(tmp_path / "runner")}
    pull_request = runner | {"GITHUB_HEAD_REF": "change", "GITHUB_BASE_REF": "main"}
    project.pinbot("build", "--changed", env=pull_request)
    project.pinbot("validate", "--changed", env=pull_request)

    assert "no receipt" in project.pinbot("promote", "--changed", env=pull_request, code=1).err
    assert not (tmp_path / "runner").exists()

    project.git("switch", "--quiet", "main")
    project.pinbot("bump", env=runner)
    assert any((tmp_path / "runner/pinbot-receipts").iterdir()) and not (project.root / ".git/pinbot/receipts").exists()
