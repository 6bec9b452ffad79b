import pytest

from support.project import INI


@pytest.fixture
def shared_builds(project, worker_id):
    """Lets a test find what earlier ones built and validated, for those that are about neither.

    The repositories come from the environment, so that equal projects have equal trees. Production is its own.
    """
    project.env |= {"STAGING": f"{project.host}/proposals-{worker_id}", "PRODUCTION": project.registry}
    write = project.write

    def with_variables(text):
        return text.replace("@REGISTRY@/staging/", "${STAGING}/").replace("@REGISTRY@/{d", "${PRODUCTION}/{d")

    project.write = lambda files: write({k: with_variables(v) if k == INI else v for k, v in files.items()})


@pytest.fixture
def push(project, github):
    """Commits on the bot's branch as a person would, and leaves no trace of it in the project's clone."""

    def push(files, *flags):
        bare = str(github.bare)
        project.git("fetch", "--quiet", bare, "pinbot/bump")
        project.git("switch", "--quiet", "--detach", "FETCH_HEAD")
        project.write(files() if callable(files) else files)
        project.git("add", "--all")
        project.git("commit", "--quiet", *(flags or ("--message", "Mend the tests")))
        project.git("push", "--quiet", "--force", bare, "HEAD:pinbot/bump")
        project.git("switch", "--quiet", "main")
        project.git("reflog", "expire", "--expire=now", "--all")
        project.git("prune")
        return github.git("rev-parse", "pinbot/bump")

    return push


@pytest.fixture
def share(project, github):
    """Commits on the checked-out branch, and pushes it."""

    def share(files=None, message="Change the project"):
        commit = project.commit(files, message)
        project.git("push", "--quiet", str(github.bare), "HEAD")
        return commit

    return share
