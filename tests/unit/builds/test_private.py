"""Values from the environment, secrets and a builder stage's paths stay out of labels, plans, reasons and logs."""

import json
import os
import random
import re
import string
from dataclasses import replace
from unittest import mock

import pytest

from pinbot.core.config.build_flags import input_flags, local_flags
from pinbot.core.config.config import Config
from pinbot.core.inputs.fingerprint import PrivateInputs, changes, inputs_label, own_hash, without_builder_paths
from pinbot.core.inputs.settings import recipe_settings, require_unrecorded, with_values, written_settings
from pinbot.core.pins.ini import Ini
from pinbot.core.plan import Action, ImagePlan
from pinbot.errors import Refusal, UsageError
from pinbot.report import actions
from pinbot.report.log import open_log
from pinbot.services.docker.buildx import Build
from pinbot.util import secrets

PLATFORMS = ["linux/amd64", "linux/arm64"]


def recipe(lines, **environ):
    text = f"[pins]\n[template t]\nargs: INHERITED=${{T:-}}\n[image ci]\ndockerfile: Dockerfile\nextends: t\n{lines}\n"
    return Config(Ini(text.encode(), "images.ini"), environ).recipes["ci"]


def logged(folder, text):
    with open_log(folder, "build") as log:
        log.write(text.encode())
    return log.path.read_text() + log.ending()


def word(rng):
    return "".join(rng.choices(string.ascii_letters + string.digits, k=rng.randint(12, 40)))


USES = (
    "args: K=${A}",
    "args:\n  K='${A}'\n  L=https://${B}@host/${A}",
    "args: K=${A:-default}",
    "args: K=1\nargs.linux/arm64: K=${A}",
    "args.linux/amd64: K=${A}\nargs.linux/arm64: K=${A}",
    "args:\n  K=1\n  ${LINE}",
    "cuda: 12.4\nargs: K=${CUDA}-{cuda}",
    "build_flags: --label k=${A} --cache-to ref=${B}",
    "build_flags: --shm-size 1g ${FLAGS}",
    "secrets: id=k,src=${A}/token",
)


@pytest.mark.parametrize("seed", range(60))
def test_no_value_is_stored_or_shown_and_each_is_hashed(seed):
    rng, lines = random.Random(seed), USES[seed % len(USES)]
    values, days = [], []
    for _ in range(2):
        a, b = word(rng), word(rng)
        values += [a, b]
        odd = rng.choice(["", " ", '"', "\\", "é", "${B}"]) if lines.startswith("args") else ""
        ci = recipe(lines, A=a + odd, B=b, T=rng.choice(["", b]), CUDA=a, LINE=f"M={a}", FLAGS=f"--label '{a} {b}'")
        days.append((ci, recipe_settings(ci, PLATFORMS), PrivateInputs(written_settings(ci, PLATFORMS))))
    (_, old, old_private), (ci, new, private) = days
    label = inputs_label(old, {}, old_private)
    released = json.dumps({"version": 1, "settings": old, "depth": 0, "files": {}})
    args = {platform: ci.args_for(platform) for platform in PLATFORMS}

    plan = ImagePlan("ci", args=args, settings=new, written=private.settings).to_json()
    reasons = [changes(stored, new, {}, None, private) for stored in (label, released)]
    after_removal = changes(released, recipe_settings(recipe("args: K=1"), PLATFORMS), {})

    assert not [value for value in values if value in json.dumps([label, plan, reasons, after_removal])]
    assert (values[2] in json.dumps(new)) == (not lines.startswith("secrets"))


@pytest.mark.parametrize(
    ("lines", "environ", "is_refused"),
    [
        ("args: K=${DEPLOY_KEY}", {"DEPLOY_KEY": "0123456789"}, True),
        ("args: K=${ANYTHING:-}", {"ANYTHING": "0123456789"}, True),
        ("args: K=${NPM_AUTH:-none}", {"NPM_AUTH": "0123456789"}, True),
        ("args: K=${PASSWORD}", {"PASSWORD": "hunter2"}, True),
        ("args: K=${INDEX:-https://pypi.invalid}", {"INDEX": "https://0123456789@pypi.invalid"}, True),
        ("args: K=${PIP_PASS:-none}", {"PIP_PASS": "hunter2"}, True),
        ("args: K=${ANYTHING:-none}", {"ANYTHING": "x-s3cr3tZZabcdefghij"}, True),
        ("args: K=${COMMIT:-main}", {"COMMIT": "0123456789abcdef" * 2 + "01234567"}, False),
        ("args: ${LINE}", {"LINE": "K=0123456789"}, True),
        ("args:\n  K=1\n  ${LINE}", {"LINE": "K=0123456789"}, True),
        ("build_flags: --label k=${A}", {"A": "0123456789"}, True),
        ("args: L=${A}\nbuild_flags: --provenance mode=max", {"A": "0123456789"}, True),
        ("args: L=${A}\nbuild_flags: --attest=type=provenance,mode=max", {"A": "0123456789"}, True),
        ("args: L=${DEPLOY_KEY}", {"DEPLOY_KEY": "0123456789"}, False),
        ("args: K=${S3_NO_CREDENTIALS}", {"S3_NO_CREDENTIALS": "1"}, False),
        ("args: K=${CUDA}", {"CUDA": "12.4.1"}, False),
        ("args: K=${SUITE:-bookworm}", {"SUITE": "trixie-backports"}, False),
        ("args: K=${NPM_TOKEN:-}", {}, False),
        ("build_flags: --cache-to type=registry,ref=${A}", {"A": "0123456789"}, False),
    ],
)
def test_what_may_be_recorded(lines, environ, is_refused):
    ci = recipe(lines, **environ)
    if is_refused:
        with pytest.raises(Refusal, match="would be published"):
            require_unrecorded(ci, PLATFORMS[0], {"K"})
    else:
        require_unrecorded(ci, PLATFORMS[0], {"K"})


def test_the_lines_of_secrets_are_inputs_and_where_to_build_is_not():
    def settings(lines, **environ):
        return recipe_settings(recipe(lines, **environ), PLATFORMS)

    assert settings("") != settings("secrets: id=a,env=A") != settings("secrets: id=a,env=B")
    assert settings("secrets: id=a,src=${CA:-/ca}") == settings("secrets: id = a, src=${CA:-/ca}", CA="/elsewhere")
    assert settings("build_flags: --builder ${B} --progress=tty", B="big") == settings("")


@pytest.mark.parametrize(
    ("flags", "inputs", "local"),
    [
        ("--builder big --pull", "--pull", "--pull"),
        ("--cache-from=a --cache-to b -D --shm-size 1g", "--shm-size 1g", "--cache-from=a -D --shm-size 1g"),
        ("--push --pull -o a -ob -o=c --output=d", "--push --pull -o a -ob -o=c --output=d", "--pull"),
    ],
)
def test_flags(flags, inputs, local):
    assert (input_flags(flags.split()), local_flags(flags.split())) == (inputs.split(), local.split())


@pytest.mark.parametrize("many", [0, 2000])
def test_a_builder_stages_paths_are_named_from_the_tree_alone(many):
    hidden = {"private/a.c": "1", "private/gone.c": "1"} | {f"private/deep/{n}.c": "" for n in range(many)}
    label = inputs_label({}, {"public": "1", **hidden}, PrivateInputs({}, hidden))
    now = {"public": "2", **hidden, "private/a.c": "2", "private/new.c": "1"}
    del now["private/gone.c"]

    reasons = changes(label, {}, now, None, PrivateInputs({}, now.keys() - {"public"}))

    assert "private" not in label and "public" in label
    assert reasons == [
        "public changed",
        "private/a.c changed for a builder stage",
        "private/new.c added for a builder stage",
        "files no longer an input for a builder stage",
    ]
    assert "private" not in str([without_builder_paths(reason) for reason in reasons])


@pytest.mark.parametrize(
    "file",
    [
        "//registry.invalid/:_authToken=@\r\n",
        "machine host.invalid login me password @\n",
        '{"auths": {"host.invalid": {"auth": "@", "email": ""}}}',
        "[global]\nindex-url = https://me:@\0host.invalid/simple\n",
        "https://@:x-oauth-basic\0host.invalid\n",
        "export A='@'; export B=1\n",
        "<server><password>@</password></server>",
    ],
)
def test_one_value_of_a_secret_file_is_kept_out_of_the_log(file, tmp_path):
    token = word(random.Random(file))
    secrets.conceal_file(file.replace("@", token).replace("\0", "@"))

    log = logged(tmp_path, f"401 for {token}\n")

    assert token not in log and "401 for ***" in log


def test_a_log_names_the_variable_and_a_command_line_lacks_its_value(tmp_path):
    ci = recipe("args: K=${DEPLOY}", DEPLOY="0123456789")
    build = Build(tmp_path, tmp_path, "", "", ci.args, {}, [], "", [], [], None, private_args=["K"])

    with mock.patch.dict(os.environ, clear=True):
        assert "0123456789" not in " ".join(build.arguments()) and build.variables == {"K": "0123456789"}
    assert "RUN fetch ${DEPLOY}" in logged(tmp_path, "RUN fetch 0123456789\n")


@pytest.mark.parametrize("lines", USES[:-1])
def test_a_stage_fills_in_the_plans_values_and_refuses_others(lines):
    def recipe_with(value):
        return recipe(lines, A=value, B="b", CUDA=value, LINE=f"M={value}", FLAGS=f"--label {value}")

    ci = recipe_with("planned")
    settings = recipe_settings(ci, PLATFORMS)
    item = ImagePlan("ci", Action.BUILD, platforms=PLATFORMS, settings=settings, own_hash=own_hash(settings, ""))
    item = replace(item, args={each: ci.args_for(each) for each in PLATFORMS}, written=written_settings(ci, PLATFORMS))
    stored = ImagePlan.from_json(item.to_json())

    assert stored != item == with_values(stored, ci)
    with pytest.raises(UsageError, match=r"the value of \$\{\w+\}.* is not what the plan was made with"):
        with_values(stored, recipe_with("another"))


def test_a_short_secret_cannot_occur_in_the_packed_plan():
    """The runner withholds an output that holds a secret of any length, such as the user name `AWS`."""
    plan = json.dumps(random.Random(0).randbytes(20_000).hex())

    packed = actions.pack(plan, {})

    assert not re.search(r"[\w+/=]{3}", packed) and actions.unpack(packed) == plan.encode()


@pytest.mark.parametrize(
    ("lines", "value"), [("args: K=${A}", "first\n0123456789=="), ("run_flags: ${A}", "0123456789")]
)
def test_a_value_that_does_not_fit_its_place_is_refused_and_not_shown(lines, value):
    with pytest.raises(UsageError, match=r"\$\{A\}") as refusal:
        recipe(lines, A=value)

    assert "0123456789" not in str(refusal.value)


@pytest.mark.parametrize(("names", "said"), [("a", "a is no longer an input"), ("ab", "a, b are no longer inputs")])
def test_a_file_that_is_not_read_any_more_is_not_called_removed(names, said):
    label = inputs_label({}, dict.fromkeys([*names, "kept"], "1"), PrivateInputs({}, ()))

    assert changes(label, {}, {"kept": "1"}) == [said]
