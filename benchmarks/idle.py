"""`bump` of 10 two-platform images with nothing to do, while their pull request is open and once it is merged.

The registry wants bearer tokens, and GitHub is as slow as the registry.
"""

import base64
import json
import os
import time
from functools import partial
from typing import NamedTuple

from benchmarks import table, usage
from benchmarks.projects import DELAY, TEN, building_in
from support.github import GitHub
from support.project import PINBOT
from support.proxy import Proxy

PLATFORMS = "linux/amd64", "linux/arm64"


class SlowGitHub(GitHub):
    delay = 0

    def wait(self):
        time.sleep(self.delay)


class Night(NamedTuple):
    seconds: float
    requests: int
    chain: int


def measure(folder):
    with (
        Proxy(os.environ["RIG_REGISTRY"]) as proxy,
        SlowGitHub(folder) as github,
        building_in(folder, proxy.host, PLATFORMS) as project,
    ):
        project.put_on(github)
        project.with_images(*TEN, recipe=f"platforms: {', '.join(PLATFORMS)}")
        project.pinbot("bump")

        proxy.bearer = True
        login = base64.b64encode(f"{proxy.username}:{proxy.password}".encode()).decode()
        (folder / "config.json").write_text(json.dumps({"auths": {proxy.host: {"auth": login}}}))
        night = partial(_night, project, (proxy, github), project.without_engine() | {"DOCKER_CONFIG": str(folder)})
        yield from _rows("pull request open", partial(night, "proposed"))
        project.merge()
        yield from _rows("merged", partial(night, "current"))


def _rows(state, night):
    slow, quick = usage.medians(partial(night, DELAY), partial(night, 0), rounds=7)
    work = f"`bump` of 10 images with nothing to do, no engine and no write, {state}"
    yield table.bound(f"{work}: longest chain", slow.chain, "requests", at_most=12, beside=f"of {slow.requests} in all")
    waited, times = (slow.seconds - quick.seconds) / DELAY, f"{slow.seconds:.2f} s; {quick.seconds:.2f} s with no delay"
    yield table.bound(f"{work}: added time", waited, "round trips", at_most=12, beside=times)


def _night(project, servers, env, result, delay):
    for server in servers:
        server.delay = delay
        server.requests.clear()
    used, out = usage.run(project, PINBOT, "bump", "--json", env=env)
    report = json.loads(out)
    assert not report["changed"] and [image["result"] for image in report["images"]] == [result] * len(TEN), out
    for server in servers:
        assert server.requests and not server.writes, server.requests
    requests = [request for server in servers for request in server.requests]
    return Night(used.seconds, len(requests), _longest_chain(requests))


def _longest_chain(requests):
    """The most requests of which each began after the one before had ended, whether or not it waited for that."""
    length, end = 0, 0
    for request in sorted(requests, key=lambda request: request.end):
        if request.start >= end:
            length, end = length + 1, request.end
    return length
