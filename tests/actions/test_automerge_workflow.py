"""The workflow that `init` writes for a project with auto-merge, run by act."""

from support import images

WORKFLOW = ".github/workflows/automerge.yml"


def test_a_persons_push_turns_auto_merge_off(project, github, act):
    github.auto_merge.allowed = True
    github.auto_merge.required_checks["main"] = ["tests"]
    database = "P:zlib\nV:1.3.{}-r0\n\n"
    project.configure("[image ci_cpu]", pins="ci_cpu:", settings="automerge: squash")
    project.pinbot("init", "--workflow", "--action", "./")
    # With a `ref`, act would download actions/checkout.
    before, ref, after = project.read(WORKFLOW).partition("          ref: ${{ github.event.pull_request.base.ref }}\n")
    assert ref
    project.commit({WORKFLOW: before + after})
    for tag in "12":
        files = {"lib/apk/db/installed": database.format(tag).encode()}
        images.push_image(project.host, f"{project.namespace}/staging/ci_cpu", tag, busybox=True, files=files)
    project.pinbot("bump", "ci_cpu", "--tag", "1")
    project.merge()
    project.pinbot("bump", "ci_cpu", "--tag", "2")
    (pull,) = github.open_pulls
    assert pull.auto_merge, pull.body
    theirs = github.git("commit-tree", "pinbot/bump^{tree}", "-p", "pinbot/bump", "-m", "Mend the tests")
    github.git("update-ref", "refs/heads/pinbot/bump", theirs)

    run = act.pull_request("automerge.yml", pull, on_base=True)

    assert run.succeeded and run.jobs == ["disarm"] and not pull.auto_merge, run.log
