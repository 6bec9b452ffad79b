"""`validate` of a second candidate against the same pinned image, check and tree, beside that of the first."""

import os

from validation.candidates import NEW, Image, junit, prepare_checks

from benchmarks import table, usage
from benchmarks.projects import DELAY, building_in
from support.project import PINBOT
from support.proxy import Proxy

SECONDS = 10
CHECK = f"run: sleep {SECONDS}; cp /unit.xml $PINBOT_OUT; false\nresults: junit\nknown_failures: auto"
REPORT = {"unit.xml": junit(old="failure", new="passed")}


def measure(folder):
    with Proxy(os.environ["RIG_REGISTRY"]) as proxy, building_in(folder, proxy.host) as project:
        prepare_checks(project, {"unit": CHECK}, pinned=Image(REPORT))
        (first, first_pulls), (second, pulls) = (_validate(project, proxy, number) for number in "12")
    assert first_pulls, "the first candidate was not compared with the pinned image"
    work = f"`validate` of a second candidate, where a test of a {SECONDS} s check fails on the pinned image too"
    yield table.ratio(f"{work}: time", second, "the first", first, "s", at_most=0.7)
    yield table.bound(f"{work}: pulling that", pulls, "requests", at_most=0, beside=f"the first: {first_pulls}")


def _validate(project, proxy, number):
    proxy.delay = 0
    Image(REPORT | {"number": number}).push(project.host, f"{project.namespace}/staging/ci", NEW)
    proxy.requests.clear()
    proxy.delay = DELAY
    used, _ = usage.run(project, PINBOT, "validate", "--tag", NEW)
    of_pinned = [each for each in proxy.requests if f"/{project.namespace}/ci/" in each.path]
    return used.seconds, sum(not each.headers["User-Agent"].startswith("pinbot") for each in of_pinned)
