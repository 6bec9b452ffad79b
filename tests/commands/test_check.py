"""`check`, the gate for pull requests."""

from support import images
from support.faults import Reply
from support.project import INI

OLD, NEW = "20260101-000000-0a1b2c3d4", "20260202-000000-4d3c2b1a0"


def findings(project, *flags, level="error", code=None):
    code = int(level == "error") if code is None else code
    found = project.pinbot("check", "--json", *flags, code=code).json
    return [finding["message"] for finding in found if finding["level"] == level]


def passes(project, *flags):
    return findings(project, *flags, code=0) == []


def test_what_a_bump_proposes_has_no_finding(project):
    project.with_images("ci_cpu")
    project.pinbot("bump")
    project.git("switch", "pinbot/bump")

    result = project.pinbot("check", "--against", "main", env=project.without_engine())

    assert result.out == "1 pin: 0 errors, 0 warnings\n"


def test_a_finding_has_its_file_line_and_help(project, push, pin):
    push("staging/ci_gpu:1")
    pin(ci_cpu="", ci_gpu="ci-gpu:1")  # never promoted
    message = f"ci_gpu: {project.registry}/ci-gpu:1 does not exist"

    (finding,) = project.pinbot("check", "--json", code=1).json

    help = finding.pop("help")
    assert finding == {"level": "error", "name": "ci_gpu", "file": INI, "line": 3, "message": message}
    assert project.pinbot("check", code=1).out == (
        f"error: {INI}:3: {message}\nhelp: {help}\n\n1 pin: 1 error, 0 warnings\n"
    )


def test_a_pin_must_resolve_down_to_its_children_and_layers(project, push, pin):
    for name in ("child", "layer", "whole"):
        push(f"{name}:1", "linux/amd64", "linux/arm64")
    arm = images.manifest_of(f"{project.registry}/child:1")["manifests"][1]["digest"]
    layer = images.manifest_of(f"{project.registry}/layer@{arm}")["layers"][0]["digest"]
    images.delete(f"{project.registry}/child@{arm}")
    images.delete_blob(project.host, f"{project.namespace}/layer", layer)
    pin(child="child:1", layer="layer:1", whole="whole:1")

    first, second = findings(project)

    assert first.startswith("child: ") and f"manifest {arm[:19]} is gone" in first
    assert second.startswith("layer: ") and f"layer {layer[:19]} is gone" in second


def test_a_tag_must_still_match_its_digest(project, push, pin):
    pin(ci=f"ci:1@{push('ci:1')}")
    assert findings(project, level="warning") == ["ci: it has no evidence of validation"]

    moved = push("ci:1", files={"other": b""})

    assert findings(project) == [f"ci: its tag 1 is now {moved}, not its digest"]


def test_a_pin_must_have_its_recipes_platforms_or_those_it_had(project, push, pin):
    push("ci:1", "linux/amd64", "linux/arm64")
    push("ci:2", "linux/amd64")
    base = pin(ci="ci:1")

    pin(ci="ci:2")
    assert findings(project, "--against", base) == ["ci: it lacks linux/arm64"]
    pin("[image ci]\nplatforms: linux/amd64, linux/s390x", ci="ci:2")
    assert findings(project) == ["ci: it lacks linux/s390x"]
    pin("[image ci]\nplatforms: linux/amd64", ci="ci:2")
    assert passes(project, "--against", base)


def test_offline_finds_the_oddities_of_a_file_without_recipes(project, proxy):
    project.write(
        {
            INI: f"""
                [jenkins]
                ci_arm: @REGISTRY@/pack/ci-arm:{OLD}
                ci_cortex: @REGISTRY@/packstaging/ci_cortex:{OLD}
                ci_cpu: @REGISTRY@/pack/ci_cpu:{OLD}
                ci_digits: @REGISTRY@/pack/ci-digits:20260101-000000-123456789
                ci_gpu: @REGISTRY@/pack/ci-gpu:{OLD}_patch
                ci_lint: @REGISTRY@/pack/ci-arm:{NEW}
                ci_wasm: @REGISTRY@/pack/ci-wasm:{OLD}
            """
        }
    )

    found = project.pinbot("check", "--offline", "--json", code=1).json

    assert [(each["level"], each["line"], each["message"].replace(project.registry, "")) for each in found] == [
        ("error", 3, "ci_cortex: /packstaging/ci_cortex is a staging repository"),
        ("warning", 4, "ci_cpu: it points at /pack/ci_cpu; the other pins suggest /pack/ci-cpu"),
        ("warning", 6, f"ci_gpu: {OLD}_patch has a suffix after its stamp"),
        ("warning", 7, "ci_lint: it points at /pack/ci-arm; the other pins suggest /pack/ci-lint"),
    ]
    assert proxy.requests == []


def test_a_failed_look_up_is_unknown_and_outranks_an_error(project, proxy, pin):
    pin(absent="absent:1", limited="limited:1")
    proxy.intercept = lambda request: Reply(429, {"Retry-After": "0"}) if "/limited/" in request.path else None

    found = project.pinbot("check", "--json", code=3).json

    assert [(each["name"], each["level"]) for each in found] == [("absent", "error"), ("limited", "unknown")]


def test_digests_are_ordered_by_when_their_images_were_built(project, push, pin):
    older, newer = (push(f"ci:{year}", created=f"{year}-01-01T00:00:00Z") for year in (2024, 2025))
    base = pin(ci=f"ci@{newer}")
    pin(ci=f"ci@{older}")

    assert "moved backwards" in findings(project, "--against", base)[0]
