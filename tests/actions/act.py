"""Runs a project's workflows under act, each on the checkout and with the event that GitHub would give it."""

import json
import os
import re
import subprocess
import tempfile
from pathlib import Path

import yaml

from support import tools

APP_TOKEN = "actions/create-github-app-token@1b10c78c7865c340bc4f6099eb2f838309f1e8c3"
UPLOAD = "actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f"
DOWNLOAD = "actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c"
# GitHub's actions cannot be fetched. act loads each that a workflow names, even for a step that it skips.
STAND_INS = {
    APP_TOKEN: "false",
    UPLOAD: """if [ "$(ls '${{ inputs.path }}')" ]; then
        mkdir "$ARTIFACTS/${{ inputs.name }}" && cp -R '${{ inputs.path }}/.' "$_"; fi""",
    DOWNLOAD: """shopt -s nullglob; for each in "$ARTIFACTS"/${{ inputs.pattern }}; do
        mkdir -p '${{ inputs.path }}' && cp -R "$each/." "$_"; done""",
}
LABELS = ("ubuntu-24.04", "ubuntu-24.04-arm", "big-memory")
REPOSITORY = "acme/widgets"


class Act:
    """A workflow is named by its file in .github/workflows."""

    def __init__(self, project, github, folder):
        self._project, self._github, self._folder = project, github, folder
        self.secrets = {}
        self.artifacts = None  # the folder with those of the last run
        self._stand_ins = []
        for number, (action, script) in enumerate(STAND_INS.items()):
            (path := folder / f"stand-in-{number}").mkdir()
            inputs = {name: {} for name in ("name", "path", "pattern")}
            runs = {"using": "composite", "steps": [{"run": script, "shell": "bash"}]}
            (path / "action.yml").write_text(json.dumps({"inputs": inputs, "runs": runs}))
            self._stand_ins.append(f"--local-repository={action}={path}")

    def log_in_with_json_key(self):
        """As for Google's registry."""
        self.secrets["PINBOT_REGISTRY_PASSWORD"] = json.dumps({"type": "service_account", "key": "0123abcd"}, indent=2)

    def schedule(self, workflow):
        return self._on_branch(workflow, "schedule", "main")

    def schedule_again(self, workflow, run):
        """As "Re-run failed jobs" does where all but the plan failed: it keeps the plan's outputs and the artifacts."""
        return self._run(workflow, "schedule", "refs/heads/main", {}, earlier=run)

    def push(self, workflow, branch="main"):
        return self._on_branch(workflow, "push", branch)

    def dispatch(self, workflow, branch="main", inputs=None):
        return self._on_branch(workflow, "workflow_dispatch", branch, inputs=inputs or {})

    def pull_request(self, workflow, pull, repository=REPOSITORY, author="a-contributor", *, on_base=False):
        """`repository` is the one that holds its branch. `on_base` stands for a `ref` of actions/checkout."""
        ref = f"refs/pull/{pull.number}/merge"
        self._merge(pull, ref)
        head = {"ref": pull.head, "repo": {"full_name": repository}}
        described = {"number": pull.number, "head": head, "base": {"ref": pull.base}, "user": {"login": author}}
        checked_out = f"refs/heads/{pull.base}" if on_base else ref
        return self._run(workflow, "pull_request", checked_out, {"number": pull.number, "pull_request": described})

    def merge_group(self, workflow, pull):
        branch = f"gh-readonly-queue/{pull.base}/pr-{pull.number}-{pull.head_sha}"
        self._merge(pull, f"refs/heads/{branch}")
        return self._on_branch(workflow, "merge_group", branch)

    def _merge(self, pull, ref):
        git = self._github.git
        tree = git("merge-tree", "--write-tree", pull.base, pull.head)
        git("update-ref", ref, git("commit-tree", tree, "-p", pull.base, "-p", pull.head, "-m", "Merge for CI"))

    def _on_branch(self, workflow, event, branch, **payload):
        ref = f"refs/heads/{branch}"
        return self._run(workflow, event, ref, {"ref": ref, **payload})

    def _check_out(self, ref):
        """As actions/checkout does, which act replaces by a copy of this."""
        root = Path(tempfile.mkdtemp(prefix="checkout-", dir=self._folder))
        where = ["-B", ref.removeprefix("refs/heads/")] if ref.startswith("refs/heads/") else ["--detach"]
        self._project.git("init", "--quiet", "--template=", root)
        for command in (
            ["remote", "add", "origin", self._github.clone_url],
            ["fetch", "--quiet", "--depth=1", f"file://{self._github.bare}", f"{ref}:refs/remotes/event"],
            ["checkout", "--quiet", *where, "FETCH_HEAD"],
        ):
            self._project.git("-C", root, *command)
        return root

    def _run(self, workflow, event, ref, payload, earlier=None):
        project, github = self._project, self._github
        self.artifacts = self.artifacts if earlier else Path(tempfile.mkdtemp(prefix="artifacts-", dir=self._folder))
        event_file = self._folder / "event.json"
        event_file.write_text(json.dumps(payload | {"repository": {"default_branch": "main"}}))
        variables = {
            "GITHUB_API_URL": github.api_url,
            "GITHUB_SERVER_URL": github.url,
            "GITHUB_REPOSITORY": REPOSITORY,
            "GITHUB_REF": ref,
            "ARTIFACTS": self.artifacts,
        }
        command = [tools.folder("act") / "act", event, "--json"]
        command += [f"--workflows=.github/workflows/{workflow}", f"--eventpath={event_file}"]
        command += [f"--platform={label}=-self-hosted" for label in LABELS]
        command += ["--action-offline-mode", *self._stand_ins, "--no-cache-server"]
        command += ["--artifact-server-addr=127.0.0.1", "--cache-server-addr=127.0.0.1", "--container-daemon-socket=-"]
        command += [f"--secret={name}" for name in ("GITHUB_TOKEN", *self.secrets)]
        command += [f"--var=PINBOT_REGISTRY={project.registry}"]
        command += [f"--env={name}={value}" for name, value in variables.items()]
        env = project.env | self.secrets | {"ACT_DISABLE_VERSION_CHECK": "1"}
        env["PATH"] += f"{os.pathsep}{tools.folder('node')}"
        checkout = self._check_out(ref)
        _withhold_outputs(checkout, self.secrets.values())
        _go_on_after_failed_waves(checkout)
        if earlier:
            _replay_plan(checkout / ".github/workflows" / workflow, earlier)
        done = subprocess.run(command, cwd=checkout, env=env, capture_output=True, text=True, timeout=1200)
        return Run(done)


def _withhold_outputs(checkout, secrets):
    """GitHub's runner drops a job's output that holds any line of a secret. act does not, so the workflows do it."""
    lines = {line.strip().replace("'", "''") for secret in secrets for line in secret.splitlines() if line.strip()}

    def guarded(output):
        found = " || ".join(f"contains({output[1]}, '{line}')" for line in sorted(lines))
        return json.dumps(f"${{{{ !({found}) && ({output[1]}) || '' }}}}")

    def of_job(outputs):
        return re.sub(r"\$\{\{ (.*) \}\}", guarded, outputs[0])

    for workflow in (checkout / ".github/workflows").iterdir() if lines else []:
        workflow.write_text(re.sub(r"(?m)^    outputs: &outputs\n(?:      .*\n)+", of_job, workflow.read_text()))


def _go_on_after_failed_waves(checkout):
    """act starts no job after a called workflow has failed. GitHub does, so here only a wave's step fails."""
    if (waves := checkout / ".github/workflows/waves.yml").exists():
        step = "      - uses: ./actions/wave"
        waves.write_text(
            waves.read_text().replace(step, "      - continue-on-error: true\n        uses: ./actions/wave")
        )


def _replay_plan(file, earlier):
    workflow = yaml.safe_load(file.read_text().replace("\non:\n", "\n'on':\n"))
    said = {event["name"]: event["arg"] for event in earlier.events if event.get("command") == "set-output"}
    outputs = {"plan": said["plan"], "matrix": said["quoted-matrix"], "on-base": said["on-base"]}
    workflow["jobs"]["plan"] = {"runs-on": LABELS[0], "outputs": outputs, "steps": [{"run": "true"}]}
    file.write_text(yaml.safe_dump(workflow))


class Run:
    def __init__(self, done):
        self.succeeded = done.returncode == 0
        events = [json.loads(line) for line in (done.stdout + done.stderr).splitlines() if line.startswith("{")]
        self.log = "\n".join(f"[{event.get('job', '')}] {event['msg'].rstrip()}" for event in events) + done.stderr
        self.summary = "\n".join(event["content"] for event in events if event.get("command") == "summary")
        self.events = events
        ended = [event for event in events if event.get("jobResult") in ("success", "failure")]
        # The jobs that ran, in the order that they ended.
        self.jobs = [event["jobID"] for event in ended]
        self.failed = [event["jobID"] for event in ended if event["jobResult"] == "failure"]
