"""What is recorded of a run, the signing settings, the signed verdicts, and the search of `bisect`."""

import math
import os
import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pinbot.core.config.config import Config
from pinbot.core.config.settings import ACTIONS_ISSUER, Identity, Key
from pinbot.core.oci.reference import Reference
from pinbot.core.pins.ini import Ini
from pinbot.core.provenance import Provenance
from pinbot.core.validation.evidence import Evidence
from pinbot.errors import UsageError
from pinbot.features.bisect.bisect import find_boundary, without_detours
from pinbot.services.cosign import Cosign
from pinbot.store.signatures import predicate_of

ROOT = Path(__file__).parents[2]
WORKFLOW = "https://github.com/acme/widgets/.github/workflows/bump.yml@*"
ACTIONS = {
    "GITHUB_ACTOR": "first",
    "GITHUB_TRIGGERING_ACTOR": "rerunner",
    "GITHUB_SERVER_URL": "https://github.example",
    "GITHUB_REPOSITORY": "acme/widgets",
    "GITHUB_RUN_ID": "7",
    "GITHUB_RUN_ATTEMPT": "2",
    "RUNNER_NAME": "gpu-1",
}


@pytest.mark.parametrize(
    ("environ", "expected"),
    [
        ({}, ("me", "laptop", "")),
        (ACTIONS, ("rerunner", "gpu-1", "https://github.example/acme/widgets/actions/runs/7/attempts/2")),
        (
            {"GITLAB_USER_LOGIN": "dev", "CI_JOB_URL": "https://lab.example/3"},
            ("dev", "laptop", "https://lab.example/3"),
        ),
        ({"BUILD_URL": "https://bot:token@ci.example/4/"}, ("me", "laptop", "https://***@ci.example/4/")),
    ],
)
def test_a_run_is_recorded_as_its_ci_knows_it(environ, expected):
    found = Provenance.of_process(environ, "me", "laptop", ["bump", "ci_*"])

    assert (found.who, found.machine, found.run) == expected and found.command == "pinbot bump 'ci_*'"


@pytest.mark.parametrize("stored", [None, [], "who", {"who": 7}, {"later": "field"}])
def test_a_record_of_another_shape_says_nothing(stored):
    assert Provenance.from_json(stored) == Provenance()


def signing(text, **environ):
    return Config(Ini(f"[pinbot]\n{text}\n".encode(), "images.ini"), environ).settings.signing


@pytest.mark.parametrize(
    ("value", "is_on", "key"),
    [
        ("No", False, None),
        ("Keyless", True, None),
        ('"ci/My Key.key"', True, Key("ci/My Key.key")),
        ("env://COSIGN_KEY", True, Key("env://COSIGN_KEY")),
    ],
)
def test_sign_is_off_keyless_or_a_key(value, is_on, key):
    assert signing(f"sign: {value}")[:2] == (is_on, key)


@pytest.mark.parametrize(
    ("value", "trusted"),
    [
        ("no", []),
        ("old.pub, ci@2026.pub\n  awskms:///alias/ci", [Key("old.pub"), Key("ci@2026.pub"), Key("awskms:///alias/ci")]),
        (WORKFLOW, [Identity(WORKFLOW, ACTIONS_ISSUER)]),
        ("ci@example.com https://id.example", [Identity("ci@example.com", "https://id.example")]),
    ],
)
def test_verify_lists_keys_and_identities(value, trusted):
    assert signing(f"verify: {value}").trusted == trusted


def test_the_documented_identities_are_those_of_the_workflows_that_sign():
    workflows = (ROOT / "bot/pinbot/data/workflows").glob("*.yml")
    signers = {file.name for file in workflows if "signing_secrets" in file.read_text()}
    (setting,) = re.findall(r"(?m)^verify:\n(?:    https.*\n)+", (ROOT / "docs/provenance.md").read_text())

    trusted = {each.subject.rpartition("/workflows/")[2] for each in signing(setting).trusted}

    assert trusted == {f"{name}@refs/heads/main" for name in signers}


@pytest.mark.parametrize(("key", "more"), [(None, set()), (Key("env://COSIGN_KEY"), {"COSIGN_KEY"})])
def test_cosign_gets_no_variable_that_it_would_take_for_another_flag(tmp_path, monkeypatch, key, more):
    (tmp_path / "cosign").write_text("#!/bin/sh\necho --tlog-upload\nenv >seen\n")
    (tmp_path / "cosign").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    kept = {"COSIGN_PASSWORD", "COSIGN_PKCS11_PIN", "COSIGN_REKOR_URL", "COSIGN_OIDC_ISSUER"}
    for name in (*kept, "COSIGN_KEY", "COSIGN_REPOSITORY", "COSIGN_INSECURE_IGNORE_TLOG"):
        monkeypatch.setenv(name, f"the-value-of-{name}")

    Cosign(tmp_path, lambda _: str(tmp_path), []).sign(Reference("localhost/ci").at(f"sha256:{'1' * 64}"), key)

    assert set(re.findall(r"(?m)^COSIGN_\w+", (tmp_path / "seen").read_text())) == kept | more


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("sign: yes", "does not say with what"),
        ("sign: ${KEY}", "holds a key itself"),
        ("sign: pkcs11:token=ci?pin-value=private", "its PIN"),
        ("sign: env://$KEY", "cannot use"),
        ("sign: keyless # for now", "cannot use"),
        ("verify: keyless", "does not say whom to trust"),
        ("verify: ci@example.com", "needs one issuer"),
        ("verify: https://lab.example/acme", "needs one issuer"),
    ],
)
def test_an_unclear_setting_is_refused_with_its_line(line, said):
    with pytest.raises(UsageError, match=f"images.ini:2: .*{said}") as caught:
        signing(line, KEY="-----BEGIN KEY-----\nprivate\n")

    assert "private" not in str(caught.value)


@pytest.mark.parametrize(
    ("fields", "result"),
    [
        ({"result": "passed", "counts": {"passed": 3, "skipped": 1}}, "PASSED"),
        ({"result": "passed", "counts": {"already failing": 1}}, "WARNED"),
        ({"result": "passed", "counts": {"flaky": 1}}, "WARNED"),
        ({"result": "passed", "waived": {"max_size": ["too large"]}}, "WARNED"),
        ({"result": "passed", "warnings": ["flaky: on attempt 1"]}, "WARNED"),
        ({"result": "not run"}, "WARNED"),
        ({"result": "failed"}, "FAILED"),
    ],
)
def test_the_signed_result_is_passed_only_with_nothing_excused(fields, result):
    evidence = [Evidence("staging CI", result="passed"), Evidence("unit", "linux/amd64", **fields)]

    predicate = predicate_of(evidence, "images.ini", "c0ffee", "")

    assert predicate["result"] == result and "unit (linux/amd64)" in predicate[f"{result.lower()}Tests"]


@given(st.integers(2, 300), st.data())
def test_the_search_finds_the_boundary_in_a_logarithmic_number_of_runs(length, data):
    first_bad = data.draw(st.integers(1, length - 1))
    gone = data.draw(st.sets(st.integers(0, length))) - {0, length - 1}
    asked = []

    def is_good(position):
        asked.append(position)
        return None if position in gone else position < first_bad

    found = find_boundary(0, length - 1, is_good)

    present = set(range(length)) - gone
    assert found == (max(each for each in present if each < first_bad), min(present - set(range(first_bad))))
    assert len(asked) == len(set(asked)) and set(range(found[0] + 1, found[1])) <= set(asked)
    if not gone:
        assert len(asked) <= math.ceil(math.log2(length - 1))
    assert len(set(asked) - gone) <= math.ceil(math.log2(length))


@pytest.mark.parametrize(("tags", "kept"), [("abc", [0, 1, 2]), ("abac", [0, 3]), ("abcbd", [0, 1, 4]), ("aba", [0])])
def test_what_was_rolled_back_is_not_searched(tags, kept):
    assert without_detours([Reference("ci", tag) for tag in tags]) == kept
