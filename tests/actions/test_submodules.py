"""The workflows' step for submodules, run by bash as the runner does."""

import subprocess
from pathlib import Path

SCRIPT = Path(__file__).parents[2] / "actions/prepare/submodules.sh"


def test_one_that_the_token_cannot_read_is_left_out_and_the_others_are_there(project, github):
    commit = project.commit({"file": "here\n"})
    urls = {"a-private": f"{github.url}/acme/private.git", "with space": f"git@{github.host}:acme/widgets.git"}
    for path, url in urls.items():
        project.git("config", "--file", ".gitmodules", f"submodule.{path}.path", path)
        project.git("config", "--file", ".gitmodules", f"submodule.{path}.url", url)
        project.git("update-index", "--add", "--cacheinfo", "160000", commit, path)
    env = project.env | {"TOKEN": github.token, "GITHUB_SERVER_URL": github.url, "GIT_SSH_COMMAND": "false"}

    done = subprocess.run(["bash", SCRIPT], cwd=project.root, env=env, capture_output=True, text=True)

    assert done.returncode == 0 and done.stdout.count("::warning::") == 1, done.stderr
    assert project.read("with space/file") == "here\n"
    assert all(request.authorized for request in github.requests)
    assert not [file for file in (project.root / ".git").rglob("config") if "uthorization" in file.read_text()]
