"""One bump and one rollback, and all that they print and store, less what differs from run to run.

The stages get the command lines of the workflow that the release's `init` wrote.
"""

import json
import re
from pathlib import Path

from support import images
from support.project import INI

_OLD = "20260101-060000-9d732d0fa"
_RECIPES = """
    [image ci_cpu]
    dockerfile: images/cpu/Dockerfile
    args: LEVEL=1
    checks: unit, conv

    [image ci_held]
    hold: it builds the last release

    [check unit]
    run: sh tests/unit.sh
    results: junit
    known_failures: auto
    metric.seconds: took (\\S+)
    limit.seconds: <= 2x

    [check conv]
    run: true
    gpu: optional
    runner: gpu

    [runner gpu]
    labels: self-hosted, gpu
"""
_SETTINGS = "staging_branch: ci-staging\nrequired_checks: build\nsignoff: yes\ncopies: Jenkinsfile"
_FILES = {
    "images/cpu/Dockerfile": "FROM @BASE@\nCOPY installed /lib/apk/db/installed\n",
    "images/cpu/installed": "P:zlib\nV:2.0\n\n",
    "tests/unit.sh": """
        echo took 3
        cases='<testcase name="good"/><testcase name="bad"><failure/></testcase>'
        echo "<testsuite>$cases</testsuite>" >"$PINBOT_OUT/unit.xml"
    """,
    "Jenkinsfile": f"image '@REGISTRY@/ci-cpu:{_OLD}'\n",
}
# Each image is built on the one before, so that a plan fills every wave of the workflow.
_CHAIN = "".join(
    f"\n[image ci_{name}]\ndockerfile: images/child/Dockerfile\nargs: BASE={{image:ci_{parent}}}\n"
    for name, parent in (("a", "held"), ("b", "a"), ("c", "b"), ("d", "c"))
)

# Under these keys only the type counts: they hold words for people, sizes and times.
_TYPE_ONLY = {"reasons", "help", "message", "problems", "warnings", "title", "body", "subject", "links"}
_TYPE_ONLY |= {"size", "sizes", "created", "not_before"}


def tour(project, github):
    notes = _Notes(project, github)
    _set_up(project, github)
    _bump(project, github, notes)
    _look_around(project, notes)
    _roll_back(project, github, notes)
    _plan_waves(project, notes)
    return notes.general()


def _set_up(project, github):
    files = {"lib/apk/db/installed": b"P:zlib\nV:1.0\n\n"}
    for name in ("ci-cpu", "ci-held"):
        images.push_image(project.host, f"{project.namespace}/{name}", _OLD, busybox=True, files=files)
    pins = f"ci_cpu: @REGISTRY@/ci-cpu:{_OLD}\nci_held: @REGISTRY@/ci-held:{_OLD}"
    project.configure(_RECIPES, _FILES, settings=_SETTINGS, pins=pins)
    github.on_push = lambda _, commit: github.add_check(commit, "build")


def _bump(project, github, notes):
    planned = notes.run("plan --check-access --json")
    plan = Path(project.env["HOME"], "plan.json")
    plan.write_text(planned.out)
    follow = f"--plan={plan}"
    notes.run("build ci_cpu --platform linux/amd64 --json", follow)
    notes.run("promote ci_cpu --json", follow)  # too early
    notes.run("validate ci_cpu --platform linux/amd64 --runner default --json", follow)
    notes.run("validate ci_cpu --platform linux/amd64 --runner gpu --json", follow)
    notes.run("validate --staging-only --json", follow)
    notes.run("promote --json", follow)
    notes.run("propose --json", follow)
    notes.run("bump --json")

    promoted = project.proposed["ci_cpu"]
    notes.names = {
        planned.images["ci_cpu"]["fingerprint"]: "<fingerprint>",
        images.digest_of(promoted).removeprefix("sha256:"): "<new digest>",
        planned.images["ci_cpu"]["pinned_digest"].removeprefix("sha256:"): "<old digest>",
        planned.json["commit"]: "<commit>",
    }
    notes.found["labels"] = _labels(promoted)
    notes.found["staging"] = _repository(project, "staging/ci_cpu")
    notes.found["production"] = _repository(project, "ci-cpu")
    notes.found["staging branch"] = {"trailers": _trailers(github, "ci-staging"), "pins": project.pins("ci-staging")}
    notes.found["proposal"] = _proposal(project, github)
    project.merge()


def _look_around(project, notes):
    notes.run("get ci_cpu --at HEAD^")
    notes.run("list --json")
    notes.run("status --json")
    notes.run("history ci_cpu --json")
    notes.run("diff ci_cpu --json")
    notes.run("resolve ci_cpu")
    notes.found["resolved"] = project.read(".docker-image-names/ci_cpu")
    (project.root / ".docker-image-names/ci_cpu").unlink()
    notes.run("get ci_absent")
    notes.run("run ci_cpu -- true", env=project.without_engine())

    notes.run("set ci_cpu", f"{project.registry}/ci-cpu:{_OLD}")
    notes.run("check --json")  # its copy is stale now
    project.git("checkout", "--", INI)


def _roll_back(project, github, notes):
    notes.run("rollback ci_cpu --json")
    notes.found["rollback"] = _proposal(project, github)
    project.merge()


def _plan_waves(project, notes):
    project.commit({INI: project.read() + _CHAIN, "images/child/Dockerfile": "ARG BASE\nFROM $BASE\n"})
    notes.run("plan --json")


def _labels(reference):
    labels = images.config_of(reference, "linux/amd64")["config"]["Labels"]
    return labels | {"dev.pinbot.inputs": json.loads(labels["dev.pinbot.inputs"])}


def _repository(project, path):
    """Its tags, and for those of documents the media types and the content."""
    found = []
    for tag in images.tags_of(project.host, f"{project.namespace}/{path}"):
        reference = f"{project.registry}/{path}:{tag}"
        manifest = images.manifest_of(reference)
        entry = {"tag": tag}
        if "artifactType" in manifest:
            entry["mediaType"] = manifest["mediaType"]
            entry["artifactType"] = manifest["artifactType"]
            entry["config"] = manifest["config"]["mediaType"]
            entry["layers"] = [layer["mediaType"] for layer in manifest["layers"]]
            entry["document"] = images.document_of(reference)
        found.append(entry)
    return found


def _trailers(github, branch):
    return github.git("log", "-1", "--format=%(trailers:only)", branch).strip().splitlines()


def _proposal(project, github):
    (pull,) = github.open_pulls
    (marker,) = re.findall(r"^<!-- pinbot (\{.*\}) -->$", pull.body, re.MULTILINE)
    return {
        "branch": pull.head,
        "base": pull.base,
        "marker": json.loads(marker),
        "trailers": _trailers(github, pull.head),
        "pins": project.pins(pull.head),
    }


class _Notes:
    def __init__(self, project, github):
        self.found = {}
        self.names = {}  # of the hashes that must agree wherever they stand
        self._project = project
        self._github = github

    def run(self, line, *more, env=None):
        """Notes the exit code, the step's outputs and, where that is for programs, what is printed."""
        file = Path(self._project.env["HOME"], "outputs")
        file.write_text("")
        result = self._project.pinbot(*line.split(), *more, code=None, env={"GITHUB_OUTPUT": file, **(env or {})})
        note = self.found[f"pinbot {line}"] = {"exit code": result.code}
        if "--json" in line:
            assert result.out, result.err
            note["json"] = result.json
        elif line.startswith("get"):
            note["printed"] = result.out
        written = re.findall(r"^([\w-]+)<<(\w+)\n(.*?)\n\2$", file.read_text(), re.MULTILINE | re.DOTALL)
        note["outputs"] = {name: _output(name, value) for name, _, value in written}
        return result

    def general(self):
        return self._general(self.found, type_only=False)

    def _general(self, value, type_only):
        if isinstance(value, dict):
            return {
                self._general_text(key): self._general(item, type_only or key in _TYPE_ONLY)
                for key, item in value.items()
            }
        if isinstance(value, list):
            return [self._general(item, type_only) for item in value]
        if type_only and value is not None:
            return f"<{type(value).__name__}>"
        return self._general_text(value) if isinstance(value, str) else value

    def _general_text(self, text):
        text = text.replace(self._project.base, "<base>").replace(self._project.registry, "<registry>")
        text = text.replace(self._github.url, "<github>").replace(_OLD, "<old stamp>")
        text = re.sub(r"\b\d{8}-\d{6}-[0-9a-f]{9}\b", "<stamp>", text)
        text = re.sub(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d", "<time>", text)
        return re.sub(r"\b[0-9a-f]{16,}\b", lambda hexadecimal: self._name(hexadecimal[0]), text)

    def _name(self, digits):
        for whole, name in self.names.items():
            if whole.startswith(digits):
                return name if whole == digits else f"<{len(digits)} of {name[1:]}"
        return f"<{len(digits)} hex>"


def _output(name, value):
    if name == "plan":  # only the action reads it
        return "<packed>" if value else ""
    if name == "matrix":
        jobs = json.loads(value)
        return {wave: [job | {"name": f"<{type(job['name']).__name__}>"} for job in jobs[wave]] for wave in jobs}
    return json.loads(value) if name == "pins" else value
