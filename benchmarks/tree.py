"""A check's copy of a tree of 9,000 files, beside `git archive | docker cp`.

Each side creates a container, fills it, counts its files and removes it. A copy's cost is the time that takes, less the
same with a tree of one file.
"""

import os
import random
from functools import partial

from benchmarks import table, usage
from benchmarks.projects import building_in
from support.project import PINBOT

FILES = 9000
COUNT = "find src -type f | wc -l"
BY_HAND = f"""
    id=$(docker create --workdir /tree "$0" sh -c '{COUNT}')
    git archive --prefix=tree/ HEAD | docker cp - "$id":/
    docker start --attach "$id" && docker rm "$id" >/dev/null
"""


def measure(folder):
    (folder / "large").mkdir()
    (folder / "small").mkdir()
    registry = os.environ["RIG_REGISTRY"]
    with building_in(folder / "large", registry) as large, building_in(folder / "small", registry) as small:
        contenders = []
        for project, files in ((large, FILES), (small, 1)):
            recipe = f"[image ci]\nchecks: count\n[check count]\nrun: {COUNT}"
            project.configure(recipe, _sources(files), pins=f"ci: {project.base}")
            project.git("gc", "--quiet")  # as in a clone
            project.docker("pull", project.base)
            contenders.append(partial(_count, project, files, PINBOT, "run", "ci", "--check", "count"))
            contenders.append(partial(_count, project, files, "sh", "-ec", BY_HAND, project.base))
        ours, theirs, our_start, their_start = (used.seconds for used in usage.medians(*contenders, rounds=5))
    work = f"a check's copy of {FILES:,} files"
    yield table.ratio(work, ours - our_start, "`git archive` into `docker cp`", theirs - their_start, "s", at_most=1.5)


def _sources(files):
    """Text of about 8 kB a file, in folders of 20."""
    text = random.Random(1)
    lines = [f"{text.randbytes(20).hex()}\n" for _ in range(1000)]
    return {f"src/{number // 20}/{number}.py": "".join(text.choices(lines, k=200)) for number in range(files)}


def _count(project, files, *command):
    used, out = usage.run(project, *command)
    assert int(out) == files
    return used
