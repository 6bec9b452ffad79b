"""The workflows that `init --workflow` writes. tests/actions runs them."""

import json
import os
import re
import subprocess
from pathlib import Path

import pytest
import yaml

from support.project import INI

ROOT = Path(__file__).parents[2]
FOLDER = ".github/workflows"
ACTION = "--action", "acme/pinbot@0123abc"
SETTINGS = "[pinbot]\nstaging: localhost/s/{name}\nproduction: localhost/{name}\n"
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

    assert workflows(project) == {name: (ROOT / FOLDER / name).read_text() for name in ("bump.yml", "images.yml")}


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
    assert "does not start it" not in project.pinbot("init", "--workflow", *ACTION).out


def test_no_typed_text_reaches_a_command_and_no_jobs_name_has_an_expression(project):
    """GitHub shows the name of a job that it skips unevaluated."""
    project.write({INI: f"{SETTINGS}alerts: yes\nautomerge: squash\n{RECIPE}aliases: latest\n"})

    project.pinbot("init", "--upgrades", "--workflow", *ACTION)

    parsed = [yaml.safe_load(text) for text in workflows(project).values()]
    jobs = [job for workflow in parsed for job in workflow["jobs"].values()]
    commands = [step.get("with", {}).get("command", "") for job in jobs for step in job["steps"]]
    commands += [value for workflow in parsed for value in workflow["env"].values()]
    assert len(parsed) == 5 and not any("${{" in job["name"] for job in jobs)
    assert not re.search(r"(?<!!)inputs\.(images|tag|base|skip)", " ".join(commands))


@pytest.mark.parametrize("password", ["", "second-secret"])
def test_jobs_log_in_to_a_second_host_if_it_has_a_password(project, tmp_path, password):
    project.pinbot("init", "--workflow", *ACTION)
    steps = yaml.safe_load(workflows(project)["bump.yml"])["jobs"]["plan"]["steps"]
    (login,) = (step for step in steps if "docker login" in step.get("run", ""))
    (tmp_path / "docker").write_text('#!/bin/sh\necho "$2 $4 $(cat)"\n')
    (tmp_path / "docker").chmod(0o755)
    env = {"PINBOT_REGISTRY": "localhost/a", "LOGIN": "one", "PASSWORD": "secret", "PATH": f"{tmp_path}:{os.defpath}"}
    second = {"SECOND_HOST": "localhost:2/b", "SECOND_LOGIN": "two", "SECOND_PASSWORD": password}

    said = subprocess.check_output(["bash", "-euc", login["run"]], env=env | second, text=True).splitlines()

    assert second.keys() <= login["env"].keys() and said[0] == "localhost one secret"
    assert said[1:] == (["localhost:2 two second-secret"] if password else [])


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
    assert [name for name, job in weekly["jobs"].items() if "actions" in job["permissions"]] == ["next"]


def test_a_rerun_adds_only_what_is_missing_and_leaves_the_projects_own_alone(project):
    present = {"nightly.yaml": "command: propose\n", "images.yml": "# The project's own\n"}
    project.write({f"{FOLDER}/{name}": text for name, text in present.items()})
    assert "add --action" in project.pinbot("init", "--workflow", code=2).err

    said = project.pinbot("init", "--workflow", *ACTION).out

    assert workflows(project).items() > present.items() and "nightly.yaml exists" in said
    assert workflows(project).keys() - present.keys() == {"images-ci-docker-images.yml"}
    assert "Nothing to add." in project.pinbot("init", "--workflow", *ACTION).out


@pytest.mark.parametrize("second", ["gpu/pins.ini", "docker-images.ini"])
def test_a_second_ini_gets_workflows_that_share_no_name_or_queue(project, second):
    project.write({second: SETTINGS + RECIPE})

    for ini in (second, INI, second):
        project.pinbot("init", "--workflow", *ACTION, "--file", ini)

    texts = workflows(project)
    parsed = [yaml.safe_load(text) for text in texts.values()]
    assert sorted(each["env"].get("PINBOT_FILE", INI) for each in parsed) == sorted([INI, INI, second, second])
    assert len({each["name"] for each in parsed}) == len({each["concurrency"]["group"] for each in parsed}) == 4
    assert "PINBOT_FILE" not in texts["bump.yml"] + texts["images.yml"]
    for name, text in texts.items():
        assert re.findall(r"(?:--dispatch |workflows/)(\S+\.yml)", text) == [name]


def test_a_forks_jobs_have_no_secret_no_right_to_write_and_fixed_runners():
    """act enforces none of these."""
    workflow = yaml.safe_load((ROOT / FOLDER / "images.yml").read_text())
    jobs = workflow["jobs"]
    needs = {name: job.get("needs", []) for name, job in jobs.items()}
    reachable = [job for name, job in jobs.items() if name != "plan" and "plan" not in needs[name]]

    assert list(workflow[True]) == ["pull_request", "merge_group", "workflow_call"]
    assert len(reachable) == 3 and "secrets" not in json.dumps([workflow["env"], *reachable])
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
    assert "it has no cosign" in project.pinbot("init", "--workflow", *ACTION).out
    for name in plain:
        (project.root / FOLDER / name).unlink()

    project.pinbot("init", "--workflow", *ACTION)

    assert workflows(project)["images.yml"] == plain["images.yml"]
    jobs = yaml.safe_load(workflows(project)["bump.yml"])["jobs"]
    for job, step in ((jobs.pop("plan"), "Plan"), (jobs.pop("propose"), "Promote")):
        names = [each.get("name") or each["uses"].partition("@")[0] for each in job["steps"]]
        assert names.index("sigstore/cosign-installer") < names.index(step)
        assert job["permissions"].get("id-token") == id_token
        assert job["steps"][names.index(step)].get("env", {}) == {
            name: f"${{{{ secrets.{name} }}}}" for name in secrets
        }
    assert not re.search("cosign|id-token", json.dumps(jobs), re.IGNORECASE)


def test_only_a_project_with_alerts_gets_their_job_and_the_right_to_write_issues(project):
    project.pinbot("init", "--workflow", *ACTION)
    assert not re.search("issues|alert|@@", "".join(workflows(project).values()))
    project.write({INI: f"{SETTINGS}alerts: yes\n{RECIPE}"})
    assert "it cannot raise alerts" in project.pinbot("init", "--workflow", *ACTION).out
    (project.root / FOLDER / "bump.yml").unlink()

    project.pinbot("init", "--workflow", *ACTION)

    jobs = yaml.safe_load(workflows(project)["bump.yml"])["jobs"]
    assert [name for name, job in jobs.items() if "issues" in job["permissions"]] == ["propose", "alert"]

    project.pinbot("init", "--upgrades", *ACTION)

    jobs = yaml.safe_load(workflows(project)["upgrade.yml"])["jobs"]
    assert [name for name, job in jobs.items() if "issues" in job["permissions"]] == ["propose", "next", "alert"]


def test_a_deleted_workflow_gets_the_others_action_and_a_later_base_is_named(project):
    project.pinbot("init", "--workflow", *ACTION)
    written = workflows(project)
    (project.root / FOLDER / "bump.yml").unlink()

    assert "next: commit and push" in project.pinbot("init", "--workflow").out
    assert workflows(project) == written

    ini = project.root / "ci/docker-images.ini"
    ini.write_text(ini.read_text().replace("[pinbot]", "[pinbot]\nbase: main, release/*"))
    assert "a push to release/* does not start it" in project.pinbot("init", "--workflow").out
