import socket

import pytest
from validation.relay import EngineRelay, refusal

from support import faults, images, logins
from support.github.rules import Ruleset
from support.hosted import Ghcr

GPU_CHECK = "[check kernel]\nrun: true\ngpu: yes\n"


def doctor(project, code=0, **options):
    """Each finding, by its subject less the project's namespace. Those of one subject are joined."""
    found = {}
    for each in project.pinbot("doctor", "--json", code=code, **options).json:
        subject = each["subject"].replace(f"{project.registry}/", "")
        found[subject] = f"{found.get(subject, '')}{each['state']}: {each['message']} ({each['help']})\n"
    return found


def states(found):
    return {subject: said.partition(":")[0] for subject, said in found.items() if not said.startswith("ok")}


def tags(project, registry):
    return [
        tag for name in ("staging/ci_cpu", "ci-cpu") for tag in images.tags_of(registry, f"{project.namespace}/{name}")
    ]


def test_a_sound_set_up_is_left_as_it_was(project, registry, proxy, github):
    proxy.bearer = proxy.known_types = True
    logins.log_in(project, proxy)
    github.labels, github.teams = ["ci"], ["infra"]
    settings = "labels: ci\nreviewers: acme/infra"
    project.with_images("ci_cpu", "ci_lint", recipe="platforms: linux/amd64, linux/arm64", settings=settings)
    refs = github.git("for-each-ref"), project.git("for-each-ref")

    found = doctor(project)

    assert states(found) == {}
    assert {"engine", "builder", "disk", "mount", "delete in ci-cpu", "branch rules", "reviewers"} <= set(found)
    assert "this machine runs linux/arm64" in found["emulation"]
    assert "2 of 2 images would move" in found["plan"]
    assert any(request.method == "PUT" and "/manifests/evidence-" in request.path for request in proxy.writes)
    assert tags(project, registry) == []
    assert (github.git("for-each-ref"), project.git("for-each-ref")) == refs
    assert not github.open_pulls and project.git("status", "--porcelain") == ""


def test_each_fault_gets_its_remedy(project, registry, proxy, github):
    proxy.immutable, proxy.mounts = "staging", "ignore"
    proxy.intercept = faults.always("DELETE", "/manifests/", faults.Reply(405))
    github.rulesets = [Ruleset("pinbot/*", {"creation": None})]
    github.may_open_pulls, github.non_collaborators = False, {"outsider"}
    recipe = "platforms: linux/amd64, linux/s390x\nchecks: kernel\nsecrets: id=key,env=BUILD_KEY"
    settings = "labels: ci\nreviewers: outsider"
    files = {"images/ci_cpu/Dockerfile": "FROM @REGISTRY@/gone:1\n"}
    project.with_images("ci_cpu", recipe=recipe, more=GPU_CHECK, settings=settings, files=files)

    found = doctor(project, code=1)

    assert states(found) == {
        **dict.fromkeys(["build secret", "emulation", "GPU", "evidence in staging/ci_cpu"], "failed"),
        **dict.fromkeys(["branch rules", "pull request", "plan of ci_cpu"], "failed"),
        **dict.fromkeys(["delete in staging/ci_cpu", "delete in ci-cpu", "labels", "reviewers"], "warning"),
        "mount": "unknown",
    }
    assert "must be free to move" in found["evidence in staging/ci_cpu"]
    assert "may not be created" in found["branch rules"]
    assert "Allow GitHub Actions" in found["pull request"]
    assert "localhost/pinbot/empty" not in project.docker("image", "ls")

    proxy.immutable = None
    assert "uploads every layer again" in doctor(project, code=1)["mount"]
    left = tags(project, registry)
    assert len(left) == 2 and left[0] in found["delete in staging/ci_cpu"]


def test_what_it_cannot_tell_is_unknown(project, proxy, github):
    github.shows_rules = False
    project.with_images("ci_cpu", settings="reviewers: acme/unseen")
    assert states(doctor(project)) == {"branch rules": "unknown", "reviewers": "unknown"}

    proxy.intercept = github.intercept = lambda request: faults.busy(429)
    found = doctor(project, code=3)
    assert set(states(found).values()) == {"unknown"}
    assert {"push", "token", "evidence in staging/ci_cpu", "plan"} <= set(states(found))


def test_an_admins_token_reads_whether_actions_may_open_pull_requests(project, github):
    github.may_open_pulls, github.validates_first = False, True
    github.permissions.add("administration")
    project.with_images("ci_cpu")

    assert states(doctor(project)) == {"pull request": "warning"}


def test_a_base_images_registry_that_is_down_is_unknown_and_an_edit_a_warning(project, proxy):
    project.with_images("ci_cpu", "ci_lint", files={"images/ci_cpu/Dockerfile": "FROM @REGISTRY@/busy:1\n"})
    project.write({"images/ci_lint/version": "not committed"})
    proxy.intercept = faults.always("HEAD", "/busy/", faults.busy(503))

    assert states(doctor(project, code=3)) == {"plan of ci_cpu": "unknown", "work tree": "warning"}


def test_the_report_holds_no_secret(project, proxy, github, tmp_path):
    proxy.bearer = True
    logins.log_in(project, proxy)
    project.with_images("ci_cpu")
    said = f'{{"errors": [{{"code": "DENIED", "message": "{proxy.password} {github.token}"}}]}}'
    proxy.intercept = faults.always("POST", "/uploads/", faults.Reply(403, body=said.encode()))
    summary = tmp_path / "summary"
    env = {"DOCKER_HOST": "tcp://someone:engine-password@127.0.0.1:9", "GITHUB_STEP_SUMMARY": str(summary)}

    result = project.pinbot("doctor", env=env, code=1)

    assert "failed   engine: no Docker engine answers" in result.out
    assert "failed   push: cannot push to" in result.out and "*** ***" in result.out
    assert "cannot push to" in summary.read_text()
    for secret in (proxy.password, github.token, "engine-password"):
        assert secret not in result.out + result.err + summary.read_text()


def test_a_terminal_of_80_columns_gets_wrapped_findings_and_whole_commands(project, on_terminal):
    project.with_images("ci_cpu", files={"images/ci_cpu/Dockerfile": f"FROM @REGISTRY@/{'long' * 20}:1\n"})
    project.pinbot("init", "--workflow", "--action", "acme/pinbot@v1")
    (project.root / ".github/workflows/waves.yml").unlink()

    code, shown = on_terminal("doctor", columns=80)

    piped = project.pinbot("doctor", code=code).out
    assert max(map(len, shown.splitlines())) <= 80 < max(map(len, piped.splitlines()))
    indents = {len(line) - len(line.lstrip()) for line in shown.splitlines()}
    assert indents == {0, 2, 11} and "long" * 20 in "".join(shown.split())
    assert "'pinbot init --update'" in on_terminal("doctor", columns=36)[1]


def test_it_finds_a_gpu_in_a_pin_that_the_engine_holds_and_names_a_broken_host(project):
    pin = f"{project.registry}/ci-gpu:1"
    pinned = images.push_image(project.host, f"{project.namespace}/ci-gpu", "1", busybox=True)
    project.configure(f"[image ci_gpu]\nchecks: kernel\n{GPU_CHECK}", pins=f"ci_gpu: {pin}")

    def with_gpu(piece):  # the request is granted, and /dev/null passes for the device
        return piece.replace(b'"DeviceRequests"', b'"UnknownSetting"').replace(b"/dev/nv*", b"/dev/nu*")

    def broken(piece):
        return refusal(piece, b"could not select device driver", "nvml error: driver/library version mismatch")

    with EngineRelay(answer=broken) as relay:
        assert "reboot" in doctor(project, code=1, env=relay.env)["GPU"]
    with EngineRelay(with_gpu) as relay:
        assert doctor(project, env=relay.env)["GPU"].startswith("unknown")
        project.docker("pull", f"{project.registry}/ci-gpu@{pinned['digest']}")
        assert doctor(project, env=relay.env)["GPU"].startswith("ok: a container gets an NVIDIA GPU")


def test_on_ghcr_it_makes_no_package_from_a_persons_machine(project, registry, tmp_path):
    with Ghcr(registry, tmp_path) as ghcr:
        ghcr.serve(project)
        project.host = "ghcr.io"
        project.with_images("ci_cpu")

        assert states(doctor(project)) == {"evidence in staging/ci_cpu": "unknown"}

        for name in ("staging/ci_cpu", "ci-cpu"):
            images.push_image(registry, f"{project.namespace}/{name}", "1")
        assert states(doctor(project)) == {}
        assert tags(project, registry) == ["1", "1"]


@pytest.mark.long
def test_a_service_that_hangs_does_not_hold_up_the_report(project):
    project.with_images("ci_cpu")
    with socket.create_server(("127.0.0.1", 0)) as silent:
        found = doctor(project, code=3, env={"DOCKER_HOST": f"tcp://127.0.0.1:{silent.getsockname()[1]}"})

    assert states(found) == {"the rest": "unknown"}
    assert "no answer in 50 seconds" in found["the rest"] and "plan" in found
