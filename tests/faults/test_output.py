"""A bump whose output cannot be written, or cannot be spelled."""

import os


def test_a_bump_with_nowhere_to_print_finishes_and_says_what_it_did(project, github, tmp_path):
    project.with_images("ci_cpu")
    outputs, summary = tmp_path / "outputs", tmp_path / "summary"
    env = {"GITHUB_ACTIONS": "true", "GITHUB_OUTPUT": outputs, "GITHUB_STEP_SUMMARY": summary}

    with open("/dev/full", "w") as full, project.start("bump", env=env, stdout=full, stderr=full) as process:
        assert process.wait(600) == 3

    (pull,) = github.open_pulls
    assert pull.html_url in outputs.read_text() and pull.html_url in summary.read_text()
    assert "stopped" not in summary.read_text()

    rerun = project.pinbot("bump", env={"GITHUB_STEP_SUMMARY": "/dev/full"})

    assert pull.html_url in rerun.out and rerun.err.count("cannot write to $GITHUB_STEP_SUMMARY") == 1


def test_an_input_whose_name_is_not_utf_8_is_named_everywhere(project, github, tmp_path):
    # BuildKit cannot copy such a file. It is an input because only the base knows what this COPY takes.
    project.with_images("ci_cpu", files={"images/ci_cpu/Dockerfile": "FROM @BASE@\nCOPY ${PATH:+version} /\n"})
    project.pinbot("bump")
    project.merge()
    project.commit({os.fsdecode(b"images/ci_cpu/caf\xe9"): "1\n"})
    plan, summary = tmp_path / "plan.json", tmp_path / "summary"
    env = {"GITHUB_ACTIONS": "true", "GITHUB_OUTPUT": tmp_path / "outputs", "GITHUB_STEP_SUMMARY": summary}

    plan.write_text(project.pinbot("plan", "--json", env=env).out)
    result = project.pinbot("bump", "--plan", plan, env=env)

    assert r"caf\xe9" in result.out and r"caf\xe9" in github.git("log", "-1", "pinbot/bump")
    assert "xe9" in github.open_pulls[0].body and "xe9" in summary.read_text()
