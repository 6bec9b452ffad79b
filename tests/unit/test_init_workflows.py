"""The workflows that `init --workflow` writes. tests/actions runs them."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from released import recordings

from support import tools
from support.project import INI

ROOT = Path(__file__).parents[2]
FOLDER = ".github/workflows"
ACTION = "--action", "acme/pinbot@0123abc"
SETTINGS = "[pinbot]\nstaging: localhost/s/{name}\nproduction: localhost/{name}\n"
SETUP = ".github/actions/pinbot-setup/action.yml"
RECIPE = "[image ci_cpu]\ndockerfile: docker/Dockerfile.ci_cpu\n"


@pytest.fixture
def project(project):
    project.write({"docker/Dockerfile.ci_cpu": "FROM scratch\n", INI: SETTINGS + RECIPE})
    return project


def workflows(project):
    return {path.name: path.read_text() for path in sorted((project.root / FOLDER).glob("*"))}


def test_this_repository_runs_what_init_writes(project):
    (project.root / "docker/Dockerfile.ci_cpu").unlink()
    project.write({INI: (ROOT / INI).read_bytes()})

    project.pinbot("init", "--workflow", "--action", "./", env={"PINBOT_REGISTRY": "ghcr.io/acme/widgets"})

    names = "bump.yml", "images.yml", "waves.yml"
    assert workflows(project) == {name: (ROOT / FOLDER / name).read_text() for name in names}


def test_a_push_to_any_base_that_changes_an_images_folders_starts_a_bump(project):
    project.write({INI: RECIPE})
    assert "need a staging repository" in project.pinbot("init", "--workflow", *ACTION, code=2).err
    recipe = RECIPE + "contexts: tools=tools\nargs: PYTHON={file:python-version}\n"
    project.write({INI: f"{SETTINGS}base: main, release/*\n{recipe}", "python-version": "3.12\n"})
    assert "--action OWNER/pinbot@COMMIT" in project.pinbot("init", "--workflow", code=2).err
    assert workflows(project) == {}

    project.pinbot("init", "--workflow", *ACTION)

    triggers = yaml.safe_load(workflows(project)["bump.yml"])[True]  # YAML reads `on` as true
    assert triggers["push"]["branches"] == ["main", "release/*"]
    assert triggers["push"]["paths"] == [INI, "python-version", "docker/**", "tools/**"]


def test_names_in_a_trigger_are_not_read_as_patterns(project):
    recipe = "[image ci_cpu]\ndockerfile: c++/Dockerfile\naliases: {file:v+}\n"
    project.write({INI: f"{SETTINGS}base: c++, v?\n{recipe}", "c++/Dockerfile": "FROM scratch\n", "v+": "1\n"})

    project.pinbot("init", "--workflow", *ACTION)

    pushes = {name: yaml.safe_load(text)[True].get("push") for name, text in workflows(project).items()}
    assert pushes["bump.yml"] == {"branches": [r"c\+\+", "v*"], "paths": [INI, r"v\+", r"c\+\+/**"]}
    assert pushes["aliases.yml"] == {"branches": [r"c\+\+", "v*"], "paths": [INI, r"v\+"]}
    assert "behind" not in project.pinbot("init", "--workflow", *ACTION).out


def test_with_every_feature_they_are_short_and_each_job_calls_the_projects_own_steps(project):
    project.write({INI: f"{SETTINGS}alerts: yes\nautomerge: squash\n{RECIPE}aliases: latest\n"})

    project.pinbot("init", "--upgrades", *ACTION)

    texts = [*workflows(project).values(), project.read(SETUP)]
    lines = "".join(texts).splitlines()
    assert len(texts) == 7 and len(lines) <= 400 and max(map(len, lines)) <= 120
    jobs = [job for text in texts[:-1] for job in yaml.safe_load(text)["jobs"].values() if "steps" in job]
    assert all({"uses": "./.github/actions/pinbot-setup"} in job["steps"] for job in jobs)
    # GitHub shows the name of a job that it skips unevaluated.
    assert not any("${{" in job.get("name", "") for job in jobs)


@pytest.mark.parametrize("more", ["", "sign: env://KEY\ntrust: staging\n"])
def test_they_pass_actionlint_and_zizmor(project, more):
    recipe = RECIPE + "args: MIRROR=${MIRROR:-}\nsecrets: id=pip,env=PIP_TOKEN\n" * bool(more)
    project.write({INI: f"{SETTINGS}{more}alerts: yes\nautomerge: squash\n{recipe}aliases: latest\n"})
    if more:
        steps = "runs:\n  using: composite\n  steps: [{run: 'true', shell: bash}] # id-token: write\n"
        project.write({SETUP: f"name: Ours\ndescription: Ours\n{steps}"})
    shutil.copytree(ROOT / "actions", project.root / "actions")
    project.write({path: (ROOT / path).read_bytes() for path in ("action.yml", ".github/zizmor.yml")})
    project.pinbot("init", "--upgrades", "--action", "./")

    for linter in (
        [tools.folder("linters") / "actionlint"],
        [Path(sys.executable).with_name("zizmor"), "--offline", "."],
    ):
        done = subprocess.run(linter, cwd=project.root, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr


def test_no_typed_text_reaches_a_command_and_receipts_come_only_from_the_same_run():
    actions = [yaml.safe_load(file.read_text()) for file in (ROOT / "actions").glob("*/action.yml")]
    steps = [step for action in actions for step in action["runs"].get("steps", [])]
    words = [step.get("env", {}).get("FLAGS", "") for step in steps]
    downloads = [step["with"] for step in steps if "download-artifact" in step.get("uses", "")]

    assert not re.search(r"(?<!!)github\.event\.inputs\.(images|tag|base|skip)", " ".join(words))
    assert not any("${{" in step.get("run", "") or "actions/cache" in step.get("uses", "") for step in steps)
    assert len(downloads) == 3 and all(each.keys() == {"pattern", "merge-multiple", "path"} for each in downloads)


def test_upgrades_get_a_workflow_only_when_asked_and_it_is_not_taken_for_the_bumps(project):
    project.pinbot("init", "--workflow", *ACTION)
    usual = workflows(project)

    project.pinbot("init", "--upgrades", *ACTION)
    (project.root / FOLDER / "bump.yml").unlink()
    project.pinbot("init", "--upgrades", *ACTION)

    written = workflows(project)
    weekly = yaml.safe_load(written.pop("upgrade.yml"))
    assert written == usual
    assert weekly[True]["schedule"] == [{"cron": "43 4 * * 1"}]
    # GitHub refuses a call that grants less than a job asks for.
    assert weekly["jobs"]["upgrade"]["permissions"] == yaml.safe_load(usual["bump.yml"])["jobs"]["plan"]["permissions"]


def test_its_files_are_known_by_their_header_and_not_by_their_names(project):
    theirs = {"bump.yml": "# The project's own\ncommand: propose\n", "images.yml": "# The project's own\n"}
    project.write({f"{FOLDER}/{name}": text for name, text in theirs.items()})
    project.pinbot("init", "--workflow", *ACTION)
    (project.root / FOLDER / "waves.yml").rename(project.root / FOLDER / "builds.yaml")

    assert "Nothing to add." in project.pinbot("init", "--workflow").out
    project.pinbot("init", "--update")

    ours = "bump-ci-docker-images.yml", "images-ci-docker-images.yml"
    assert workflows(project).items() > theirs.items() and workflows(project).keys() == {*theirs, *ours, "builds.yaml"}
    assert all("workflows/builds.yaml\n" in workflows(project)[name] for name in ours)


@pytest.mark.parametrize("second", ["gpu/pins.ini", "docker-images.ini"])
def test_a_second_ini_gets_workflows_that_share_no_name_or_queue(project, second):
    project.write({second: SETTINGS + RECIPE})

    for ini in (second, INI, second):
        project.pinbot("init", "--workflow", *ACTION, "--file", ini)

    texts = workflows(project)
    parsed = [yaml.safe_load(text) for text in texts.values()]
    assert len({each["name"] for each in parsed}) == 6
    assert len({each["concurrency"] for each in parsed if "concurrency" in each}) == 4
    for name, text in texts.items():
        is_second = name not in ("bump.yml", "images.yml", "waves.yml")
        assert (f'file: "{second}"' in text) == is_second
        assert all((called != "waves.yml") == is_second for called in re.findall(r"workflows/(\S+)", text))


def test_a_forks_jobs_have_no_secret_no_right_to_write_and_fixed_runners():
    """act enforces none of these."""
    workflow = yaml.safe_load((ROOT / FOLDER / "images.yml").read_text())
    jobs = workflow["jobs"]
    needs = {name: job.get("needs", []) for name, job in jobs.items()}
    reachable = [job for name, job in jobs.items() if name != "plan" and "plan" not in needs[name]]

    assert list(workflow[True]) == ["pull_request", "merge_group", "workflow_call"]
    assert len(reachable) == 3 and "secrets" not in json.dumps(reachable)
    for job in reachable:
        assert set(job["permissions"].values()) == {"read"}
        assert job["runs-on"] in ("ubuntu-24.04", "ubuntu-24.04-arm")
    assert all("needs.plan.outputs." in job["if"] for name, job in jobs.items() if "plan" in needs[name])


def test_only_a_project_with_aliases_gets_their_workflow(project):
    project.pinbot("init", "--workflow", *ACTION)
    before = workflows(project)
    project.write({INI: SETTINGS + RECIPE + "aliases: latest, {file:VERSION}\n", "VERSION": "26.10\n"})

    project.pinbot("init", "--workflow", *ACTION)

    after = workflows(project)
    added = yaml.safe_load(after.pop("aliases.yml"))
    assert after == before and added[True]["push"] == {"branches": ["main"], "paths": [INI, "VERSION"]}
    assert added["jobs"]["alias"]["permissions"] == {"contents": "read", "packages": "write"}


@pytest.mark.parametrize(
    ("sign", "id_token", "secrets"),
    [("keyless", "write", []), ("ci.key", None, ["COSIGN_PASSWORD"]), ("env://KEY", None, ["COSIGN_PASSWORD", "KEY"])],
)
def test_only_the_jobs_that_plan_and_promote_get_what_signing_needs(project, sign, id_token, secrets):
    project.pinbot("init", "--workflow", *ACTION)
    plain = workflows(project)
    assert not re.search("cosign|id-token", "".join(plain.values()), re.IGNORECASE)
    project.write({INI: f"{SETTINGS}sign: {sign}\n{RECIPE}"})
    assert "cosign" in project.pinbot("check", "--offline").out

    project.pinbot("init", "--update")

    signing = workflows(project)
    jobs = yaml.safe_load(signing.pop("bump.yml"))["jobs"]
    assert signing.items() < plain.items() and "id-token" not in jobs["waves"]["permissions"]
    for job in (jobs["plan"], jobs["propose"]):
        *_, installer, work = job["steps"]
        assert installer["uses"].startswith("sigstore/cosign-installer@")
        assert job["permissions"].get("id-token") == id_token
        assert work.get("env", {}) == {name: f"${{{{ secrets.{name} }}}}" for name in secrets}


def test_only_a_project_with_alerts_gets_their_job_and_the_right_to_write_issues(project):
    project.pinbot("init", "--upgrades", *ACTION)

    assert not re.search("issues|alert|@@", "".join(workflows(project).values()))


def test_a_deleted_workflow_gets_the_others_action(project):
    project.pinbot("init", "--workflow", *ACTION)
    written = workflows(project)
    (project.root / FOLDER / "bump.yml").unlink()

    assert "next: commit and push" in project.pinbot("init", "--workflow").out
    assert workflows(project) == written


def behind(project):
    findings = project.pinbot("check", "--offline", "--json").json
    return " ".join(each["message"] for each in findings if each["file"].startswith(FOLDER))


@pytest.mark.parametrize(
    ("change", "lack"),
    [
        ({INI: f"{SETTINGS}{RECIPE}contexts: tools=tools\n"}, "the path tools/**"),
        ({INI: f"{SETTINGS}base: main, release/*\n{RECIPE}"}, "the base branch release/*"),
        ({INI: f"{SETTINGS}alerts: yes\n{RECIPE}"}, "lacks alerts"),
        ({INI: f"{SETTINGS}staging_branch: ci\nrequired_checks: tests\n{RECIPE}"}, "the staging branch's checks"),
        ({INI: f"{SETTINGS}automerge: squash\n{RECIPE}"}, "the automerge workflow"),
        ({INI: SETTINGS + RECIPE + "args: A=${MIRROR:-}\n"}, "the variable MIRROR"),
        ({INI: f"{SETTINGS}{RECIPE}secrets: id=pip,env=PIP_TOKEN\n"}, "the build secret PIP_TOKEN"),
        ({SETUP: "role: ${{ env.ROLE }}\n"}, "the variable ROLE"),
        ({SETUP: "# id-token: write\n"}, "an identity token"),
    ],
)
def test_check_warns_while_they_are_behind_and_an_update_mends_that(project, change, lack):
    project.pinbot("init", "--workflow", *ACTION)
    project.write(change)

    assert lack in behind(project)

    project.pinbot("init", "--update")

    assert not behind(project) and "acme/pinbot/actions/wave@0123abc" in workflows(project)["waves.yml"]
    assert {path: project.read(path) for path in change} == change


def test_an_update_shows_a_persons_edits_and_overwrites_them_only_by_force(project):
    assert "run 'pinbot init --workflow'" in project.pinbot("init", "--update", code=2).err
    project.pinbot("init", "--workflow", *ACTION)
    project.commit()
    # None of these is an edit: a licence, CRLF, another schedule, and a newer commit of the action.
    for name, text in workflows(project).items():
        text = "# Licensed\n\n" + text.replace("0123abc", "4567def").replace("17 2", "17 5")
        project.write({f"{FOLDER}/{name}": text.replace("\n", "\r\n").encode()})
    assert "up to date" in project.pinbot("init", "--update").out
    project.write({f"{FOLDER}/bump.yml": workflows(project)["bump.yml"].replace("name: Plan", "name: Mine")})
    project.commit({INI: f"{SETTINGS}alerts: yes\nautomerge: squash\n{RECIPE}"})
    before = workflows(project)

    refused = project.pinbot("init", "--update", code=1)

    changed = re.findall(r"(?m)^  [-+](?!.*uses:) *(.*)", refused.out)
    assert changed[-2:] == ["name: Plan", "name: Mine"] and workflows(project) == before

    project.pinbot("init", "--update", "--force")

    bump = workflows(project)["bump.yml"]
    assert bump.startswith("# Licensed\n\n# Written by pinbot") and "17 5" in bump and "bump@4567def" in bump


def test_a_bump_that_lost_its_header_gets_no_twin(project):
    project.pinbot("init", "--workflow", *ACTION)
    project.write({f"{FOLDER}/bump.yml": workflows(project)["bump.yml"].partition("\n")[2]})

    assert "bump.yml runs a bump, and has lost" in project.pinbot("init", "--update", code=2).err


def test_images_runs_by_itself_until_the_projects_ci_calls_it(project):
    project.pinbot("init", "--workflow", *ACTION)
    project.write({f"{FOLDER}/ci.yml": f"on: pull_request\njobs:\n  images:\n    uses: ./{FOLDER}/images.yml\n"})

    project.pinbot("init", "--update")

    assert list(yaml.safe_load(workflows(project)["images.yml"])[True]) == ["workflow_call"]


def test_check_still_needs_no_repository(project):
    project.pinbot("init", "--workflow", *ACTION)
    shutil.rmtree(project.root / ".git")

    assert not behind(project)


def test_a_later_releases_files_are_left_alone(project):
    project.pinbot("init", "--workflow", *ACTION)
    project.write({f"{FOLDER}/bump.yml": workflows(project)["bump.yml"].replace("(v1 ", "(v2 ")})

    assert "a later release" in project.pinbot("init", "--update", "--force", code=2).err


@pytest.mark.parametrize("release", recordings.RELEASES)
def test_an_update_takes_over_an_earlier_releases_files_and_shows_their_edits(project, release):
    old = recordings.load("workflows", release)
    project.write({INI: f"{SETTINGS}alerts: yes\nsign: env://SIGNER\n{RECIPE}"})
    edits = {
        '"docker/**"': '"docker/**", "tools/**"',
        "  cancel-in-progress: false\n": "",
        "\nenv:\n": "\nenv:\n  OURS: 1\n",
    }
    edited = old["bump.yml"]
    for before, after in edits.items():
        edited = edited.replace(before, after)
    project.write({f"{FOLDER}/{name}": text for name, text in (old | {"bump.yml": edited}).items()})
    assert "an earlier release" in behind(project)

    shown = project.pinbot("init", "--update", code=1).out.splitlines()

    assert len(shown) == 4 and "tools/**" in shown[1] and "were removed" in shown[2] and "OURS: 1" in shown[3]

    project.write({f"{FOLDER}/bump.yml": old["bump.yml"].replace("17 2", "17 5")})

    assert "acme/pinbot@0123abc must be this release" in project.pinbot("init", "--update").out
    assert workflows(project).keys() == {*old, "images.yml", "waves.yml"} and not behind(project)
    assert "17 5" in workflows(project)["bump.yml"]
