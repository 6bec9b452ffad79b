"""The package that broke a check is found by putting packages back, by hand and after a failed validation."""

import os
import signal
import socket
import time

from support import images, tables
from support.project import INI

SITE = "/usr/local/lib/python3.11/site-packages"
FIT = f'[check fit]\nrun: test "$(cat {SITE}/markupsafe/version)" != 2.1.0'
CULPRIT = "Culprit: markupsafe 2.0.1 → 2.1.0"


def wheel(name, version, *requires):
    return tables.wheel(name, version, {f"{name}/version": version}, requires=requires)


def trials_of(project, process):
    machine = f"{socket.gethostname()}/{os.stat('/proc/self/ns/pid').st_ino}"
    return project.docker("image", "ls", "-aq", f"--filter=label=dev.pinbot.owner={machine}/{process.pid}").split()


def pin_and_stage(project, registry, old, new, **new_options):
    for repository, files, options in (("ci", old, {}), ("staging/ci", new, new_options)):
        encoded = {path[1:]: text.encode() for path, text in files.items()}
        images.push_image(registry, f"{project.namespace}/{repository}", "1", busybox=True, files=encoded, **options)
    project.configure("[image ci]", pins="ci: @REGISTRY@/ci:1")


def test_puts_back_each_kind_of_change_and_leaves_no_trial(project, registry):
    def system(version):
        apk = f"P:zlib\nV:{version}\nF:opt\nR:zlib\n"
        others = {"/lib/apk/db/installed": apk, "/opt/zlib": version, "/etc/own": version}
        return (
            others
            | tables.debs(("tar", version, {"/opt/tar": version}))
            | tables.conda("mkl", version, "0", {"mkl": version})
        )

    old = system("1") | wheel("gone", "1") | wheel("app", "1")
    new = system("2") | wheel("added", "1") | wheel("app", "2", "added")
    pin_and_stage(project, registry, old, new, env={"MODE": "new"})

    def bisect(script, *flags, code=0):
        return project.pinbot("bisect", "ci", "--tag", "1", *flags, "--", "sh", "-ec", script, code=code)

    # The newer app needs the package that was added, which is not to blame.
    found = bisect(f"cd {SITE}; grep 1 app/version || {{ test -d added; false; }}", "--json").json
    assert found["culprits"] == [
        {"source": "pip", "name": "app", "old": "1", "new": "2", "environment": "/usr/local", "cause": 1}
    ]
    assert found["runs"] == 12
    assert "it does not pass with everything put back" in bisect("false", code=1).out

    # It passes only with all put back, and hangs in the second trial that has only some of the changes.
    script = f"""
        if grep 2 /opt/zlib && grep 1 /opt/tar; then echo hanging; sleep 100; fi
        test "$(cat /opt/tar /opt/zlib /opt/conda/mkl /etc/own {SITE}/gone/version)$MODE" = 11111
        test ! -e {SITE}/added
    """
    log = project.root / ".git/pinbot/logs/bisect-ci-command-run-4.log"
    log.unlink()
    with project.start("bisect", "ci", "--tag", "1", "--", "sh", "-ec", script) as process:
        while not log.exists() or "hanging" not in log.read_text():
            assert process.poll() is None, process.stderr.read()
            time.sleep(0.1)
        assert len(trials_of(project, process)) == 1
        process.send_signal(signal.SIGINT)
        assert "after 3 runs; it was narrowed to zlib, mkl, tar, the files of no package\n" in process.stderr.read()
        assert process.wait() == 130 and trials_of(project, process) == []


def test_a_failed_check_names_its_culprit_in_every_job_and_changes_nothing_else(project, github, tmp_path):
    def release(markupsafe, six):
        files = wheel("markupsafe", markupsafe) | wheel("six", six)
        return {f"images/ci/root{path}": text for path, text in files.items()}

    files = release("2.0.1", "1.15") | {"images/ci/Dockerfile": "FROM @BASE@\nCOPY root /\n"}
    project.with_images(
        "other",
        more=f"[image ci]\ndockerfile: images/ci/Dockerfile\nchecks: fit\n{FIT}",
        files=files,
        settings="alerts: yes",
    )
    project.commit({INI: project.read().replace("[pins]", "[pins]\nci:")})
    project.pinbot("bump")
    project.merge()
    project.git("rm", "-rq", "images/ci/root")
    project.commit(release("2.1.0", "1.16") | {"images/other/version": "2\n"})
    summary, plan = tmp_path / "summary.md", tmp_path / "plan.json"

    assert project.pinbot("try", "ci", "--json", code=1).images["ci"]["error"]["message"].startswith(CULPRIT)

    bumped = project.pinbot("bump", code=1, env={"GITHUB_STEP_SUMMARY": str(summary)})
    (pull,), (issue,) = github.open_pulls, github.issues
    assert f"error: {INI}:" in next(line for line in bumped.err.splitlines() if line.endswith(f"ci: {CULPRIT}"))
    assert bumped.err.count("check fit on linux/amd64 failed") == bumped.err.count("help: to reproduce it") == 1
    for text in (summary.read_text(), issue.body):
        assert f"| {CULPRIT}; check fit" in text.replace("\\", "").replace("\u2060", "")
    assert "other" in pull.title
    (status,) = project.pinbot("status", "ci", "--json").json
    assert status["status"] == "failing" and status["reasons"][0].startswith(CULPRIT) and "--check" in status["next"]

    plan.write_text(project.pinbot("plan", "ci", "--json").out)
    project.pinbot("build", "--plan", plan)
    project.pinbot("validate", "--plan", plan, "--platform", "linux/amd64", code=1)
    proposed = project.pinbot("propose", "--plan", plan, "--json", code=1, env=project.without_engine())
    assert proposed.images["ci"]["error"]["message"].startswith(CULPRIT)

    for limit, said in (("0", ""), ("0.001s", "the culprit is unknown: its bisect_time of 0s ran out")):
        project.write({INI: project.read().partition("[check fit]")[0] + f"{FIT}\nbisect_time: {limit}\n"})
        err = project.pinbot("try", "ci", code=1).err
        assert said in err and ("culprit" in err.lower()) == bool(said)
