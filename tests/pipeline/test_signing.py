"""`sign` and `verify`, with the real cosign in both its versions. Keys are used, so nothing leaves loopback."""

import base64
import json
import os
import re
import shutil
import subprocess

import pytest

from support import faults, images, logins, tools
from support.project import INI
from support.staged import TAG, Staged

PASSWORD = "a-password-for-the-key"
TEST_RESULT = "https://in-toto.io/attestation/test-result/v0.1"
CHECK = '[check unit]\nrun: test -z "$COSIGN_PASSWORD$COSIGN_KEY"'


@pytest.fixture(scope="module")
def keys(once_per_run):
    """The text of ours.key, ours.pub, other.key and other.pub."""

    def make(folder):
        for name in ("ours", "other"):
            command = [tools.folder("cosign") / "cosign", "generate-key-pair", "--output-key-prefix", name]
            subprocess.run(command, cwd=folder, env={"COSIGN_PASSWORD": PASSWORD}, check=True, capture_output=True)
        return {file.name: file.read_text() for file in folder.iterdir()}

    return once_per_run("cosign-keys", make)


def use(project, version):
    project.env |= {"PATH": tools.path(version), "COSIGN_PASSWORD": PASSWORD}


def cosign(project, *args):
    done = subprocess.run(["cosign", *args], cwd=project.root, env=project.env, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines() if line]


def sign_by_hand(project, verb, key, *args):
    offline = ["--tlog-upload=false"]
    if project.env["PATH"] == tools.path("cosign"):
        offline.append("--use-signing-config=false")
    cosign(project, verb, "--yes", "--key", key, *offline, *args)


def without_cosign():
    folders = os.environ["PATH"].split(os.pathsep)
    return {"PATH": os.pathsep.join(folder for folder in folders if not shutil.which("cosign", path=folder))}


def findings(project, code, **options):
    found = project.pinbot("check", "--json", code=code, **options).json
    return {each["name"]: (each["level"], each["message"]) for each in found if each["level"] != "warning"}


@pytest.mark.parametrize(("version", "key"), [("cosign-2", "ours.key"), ("cosign", "env://COSIGN_KEY")])
def test_a_rerun_finishes_signing_and_cosign_accepts_one_signature_and_one_result(project, proxy, keys, version, key):
    use(project, version)
    project.env["COSIGN_KEY"] = keys["ours.key"]
    project.env["COSIGN_UPLOAD"] = "false"  # with this flag, cosign would sign and store nothing
    project.with_images("ci", recipe="checks: unit", more=CHECK, settings=f"sign: {key}\nverify: ours.pub", files=keys)

    def refuse_the_test_result(request):
        is_it = request.method == "PUT" and "/manifests/" in request.path and TEST_RESULT.encode() in request.body
        return faults.Reply(403) if is_it else None

    proxy.intercept = refuse_the_test_result
    stopped = project.pinbot("bump", code=3)
    assert "cosign attest failed" in stopped.err and not project.git("branch", "--list", "pinbot/*")
    assert "has not been promoted" in project.pinbot("propose", code=1).err

    proxy.intercept = None
    finished = project.pinbot("promote")
    again = project.pinbot("bump")
    project.merge()

    assert "sign ci: " in finished.err and "earlier" not in finished.err
    assert any(line.startswith("sign ci: ") and line.endswith(", earlier") for line in again.err.splitlines())
    flags = "--key", "ours.pub", "--insecure-ignore-tlog", project.pins()["ci"]
    (claims,) = cosign(project, "verify", *flags)
    assert len([claim for claim in claims if claim["critical"]["type"] != TEST_RESULT]) == 1
    (envelope,) = cosign(project, "verify-attestation", "--type", TEST_RESULT, *flags)
    predicate = json.loads(base64.b64decode(envelope["payload"]))["predicate"]
    assert predicate["result"] == "PASSED" and predicate["configuration"][0]["name"] == INI
    assert predicate["passedTests"] == ["built-in gates (linux/amd64)", "unit (linux/amd64)"]

    no_secrets = {"COSIGN_PASSWORD": None, "COSIGN_KEY": None}
    assert findings(project, 0, env=no_secrets) == {}
    shown = project.pinbot("show", "ci", "--json", env=no_secrets)
    assert shown.json["signature"] == {"state": "verified", "signer": "ours.pub", "error": ""}
    logs = [file.read_text() for file in (project.root / ".git/pinbot/logs").iterdir()]
    said = [text for result in (stopped, finished, again, shown) for text in (result.out, result.err)]
    assert logs and not any(PASSWORD in text for text in logs + said)


def test_an_image_promoted_earlier_with_anothers_signature_is_signed_as_production(project, proxy, registry, keys):
    use(project, "cosign")
    proxy.referrers_api = True
    staged = Staged(project, registry)
    digest = staged.push()["digest"]
    project.configure("[image ci_cpu]", keys, settings="sign: ${SIGN:-no}\nverify: ${VERIFY:-ours.pub}", pins="ci_cpu:")
    sign_by_hand(project, "sign", "other.key", f"{proxy.host}/{staged.staging_path}@{digest}")
    staged.run("validate")
    staged.run("promote")
    proxy.bearer = True
    proxy.accounts = {("stager", "staging-password"): "/staging/", ("releaser", "release-password"): "/ci-cpu$"}
    logins.use(project, logins.auths(proxy.host, "stager", "staging-password"))
    second = logins.docker_config(project.root.parent / "two", logins.auths(proxy.host, "releaser", "release-password"))
    project.env |= {"SIGN": "ours.key", "PINBOT_PRODUCTION_DOCKER_CONFIG": second}

    assert f"{TAG} has not been signed" in staged.run("propose", code=1).err
    staged.run()
    project.merge()

    assert findings(project, 0) == findings(project, 0, env={"VERIFY": "other.pub"}) == {}


def test_what_would_stop_the_signing_is_found_before_any_build(project, proxy, keys):
    use(project, "cosign")
    project.with_images("ci", settings="sign: ${SIGN}", files=keys)
    cases = [
        ({"SIGN": "ours.key", **without_cosign()}, 3, "cosign is not installed"),
        ({"SIGN": "lost.key"}, 2, "there is no key file 'lost.key'"),
        ({"SIGN": "env://COSIGN_KEY"}, 2, "$COSIGN_KEY is empty"),
        ({"SIGN": "ours.key", "COSIGN_PASSWORD": "a-wrong-password"}, 2, "decryption failed"),
        ({"SIGN": "keyless"}, 2, "id-token: write"),
    ]

    for env, code, said in cases:
        result = project.pinbot("bump", code=code, env=env)
        assert said in result.err and "a-wrong-password" not in result.err

    assert {request.method for request in proxy.requests} <= {"GET", "HEAD"}
    project.pinbot("plan", "--check-access", env={"SIGN": "no", **without_cosign()})


def test_check_tells_unsigned_and_anothers_from_unknown(project, proxy, registry, keys):
    pins = {}
    for name in ("tagged", "bundled", "anothers", "attested", "unsigned"):
        digest = images.push_image(registry, f"{project.namespace}/{name}", "1")["digest"]
        pins[name] = f"{project.registry}/{name}:1@{digest}"
    lines = "".join(f"{name}: {pin}\n" for name, pin in pins.items())
    project.configure("", keys | {"failed.json": '{"result": "FAILED"}'}, settings="verify: ours.pub", pins=lines)
    use(project, "cosign-2")
    sign_by_hand(project, "sign", "ours.key", pins["tagged"])
    sign_by_hand(project, "sign", "other.key", pins["anothers"])
    use(project, "cosign")
    sign_by_hand(project, "sign", "ours.key", pins["bundled"])
    sign_by_hand(project, "sign", "other.key", pins["tagged"], pins["attested"])
    sign_by_hand(project, "attest", "ours.key", "--type", TEST_RESULT, "--predicate", "failed.json", pins["attested"])

    assert findings(project, 1) == {
        "anothers": ("error", "anothers: it is signed, but not by ours.pub"),
        "attested": ("error", "attested: it is signed, but not by ours.pub"),
        "unsigned": ("error", "unsigned: it is not signed"),
    }
    project.pinbot("check", "--offline", env=without_cosign())
    assert "cosign is not installed" in findings(project, 3, env=without_cosign())[""][1]

    # Only cosign's own requests fail, and it takes that for a signature that is missing or wrong.
    def fail_cosign(request):
        is_its = request.headers.get("User-Agent", "").startswith("cosign")
        return faults.Reply(403) if is_its and "/blobs/" in request.path else None

    proxy.intercept = fail_cosign
    levels = {name: level for name, (level, _) in findings(project, 3).items()}
    assert levels == dict.fromkeys(pins, "unknown") | {"unsigned": "error"}

    proxy.intercept = None
    use(project, "cosign-2")
    found = findings(project, 3)
    assert "tagged" not in found and found["anothers"][0] == "error" and "too old" in found["bundled"][1]


def test_a_followed_image_must_be_signed_too_unless_its_recipe_says_otherwise(project, registry, keys):
    use(project, "cosign")
    digest = images.push_image(registry, f"{project.namespace}/theirs", "main")["digest"]
    pin = f"theirs: {project.registry}/theirs:main@{digest}"
    recipe = "[image theirs]\nfollow: main\nverify: ${VERIFY:-yes}"
    project.configure(recipe, keys, settings="sign: ours.key\nverify: ours.pub", pins=pin)

    (refusal,) = [each for each in project.pinbot("check", "--json", code=1).json if each["level"] == "error"]
    assert "not signed" in refusal["message"] and "'verify: no' under [image theirs]" in refusal["help"]
    assert findings(project, 0, env={"VERIFY": "no"}) == {}


def test_after_a_rollback_to_an_unsigned_pin_check_says_how_to_pass(project, registry, keys):
    use(project, "cosign")
    for tag in ("1", "2"):
        digest = images.push_image(registry, f"{project.namespace}/ci", tag, labels={"tag": tag})["digest"]
        project.configure("", keys, settings="verify: ours.pub", pins=f"ci: {project.registry}/ci:{tag}@{digest}")

    project.pinbot("rollback", "ci")
    project.git("merge", "pinbot/rollback-ci")
    (refusal,) = [each for each in project.pinbot("check", "--json", code=1).json if each["level"] == "error"]
    sign_by_hand(project, "sign", "ours.key", re.search(r"'cosign sign (\S+)'", refusal["help"])[1])

    assert findings(project, 0) == {}


def test_an_image_that_reuses_layers_is_signed(project, keys):
    use(project, "cosign")
    project.with_images("ci", recipe="layers: reuse", settings="sign: ours.key\nverify: ours.pub", files=keys)
    for version in (1, 2):
        project.change("ci", version)
        said = project.pinbot("bump").err
        project.merge()

    assert "the pinned image's and what changed" in said
    assert cosign(project, "verify", "--key", "ours.pub", "--insecure-ignore-tlog", project.pins()["ci"])
