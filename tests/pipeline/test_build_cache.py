"""What a run on a tight disk does to the engine's build cache, which it shares with others."""

import json
import threading

from validation.relay import EngineRelay, engine_says

RUN = "FROM {base}\nRUN echo {word} >/word\nRUN echo {word} >/again\n"


def cached(project, word):
    records = json.loads(project.docker("system", "df", "--verbose", "--format=json"))["BuildCache"]
    return [record["Description"] for record in records if word in record["Description"]]


def test_a_tight_disk_drops_the_cache_of_the_runs_own_images_and_nobody_elses(project):
    ours, theirs = f"ours-{project.namespace}", f"theirs-{project.namespace}"
    files = {"images/ci/Dockerfile": RUN.format(base=project.base, word=ours)}
    files["theirs/Dockerfile"] = RUN.format(base=project.base, word=theirs)
    project.with_images("ci", recipe="network: host", files=files)
    root = project.docker("info", "--format={{.DockerRootDir}}").strip()
    first = threading.Lock()

    def someone_builds_meanwhile(piece):
        if b"/images/" in piece and first.acquire(blocking=False):
            project.docker("buildx", "build", "--network=host", "--output=type=cacheonly", project.root / "theirs")
        return piece

    def with_no_space(piece):
        """/proc is a file system with no free byte."""
        return engine_says(piece, f'"DockerRootDir":"{root}"'.encode(), b'"DockerRootDir":"/proc"')

    with EngineRelay(someone_builds_meanwhile, with_no_space) as relay:
        project.pinbot("build", env=relay.env)

    assert len(cached(project, theirs)) == 2
    assert cached(project, ours) == []
