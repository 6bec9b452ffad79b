"""What a bump does not make anyone wait for. The benchmark has the times."""

from validation.candidates import NEW, Image, evidence, junit, prepare_checks, take

from support import images
from support.project import INI

UNIT = "run: cp /unit.xml $PINBOT_OUT; ! grep -q failure /unit.xml\nresults: junit\nknown_failures: auto"
TIMED = "run: cat /seconds\nmetric.time: (\\d+)\nlimit.time: <= 1.2x"
STAGES = """
    FROM @BASE@ AS tools
    RUN head -c 12 /dev/urandom | base64 >/tools # {mark}
    FROM @BASE@
    RUN head -c 12 /dev/urandom | base64 >/library # {mark}
    FROM @BASE@
    COPY version /version
    COPY --from=tools /tools /
    COPY --from=1 /library /
"""


def held(project):
    listed = project.docker("image", "ls", "--all", "--digests", "--format={{.Repository}}:{{.Tag}}@{{.Digest}}")
    return [name for name in listed.split() if project.namespace in name]


def test_checks_run_while_other_images_build_unless_they_are_measured(project):
    """The slow build ends only once the quick image has the evidence of its gates and its check."""
    tags = f"http://{project.host}/v2/{project.namespace}/staging/quick/tags/list"
    is_checked = f"wget -qO- {tags} | grep -q 'evidence-.*evidence-'"
    recipes = """
        [image slow]
        dockerfile: slow.Dockerfile
        network: host
        [image quick]
        dockerfile: Dockerfile
        checks: smoke
        [image timed]
        dockerfile: Dockerfile
        checks: timing
        [check smoke]
        run: true
        [check timing]
        run: echo 1
        metric.time: (\\d+)
        limit.time: <= 2
    """
    waits = f"FROM @BASE@\nRUN for _ in $(seq 240); do {is_checked} && exit; sleep 0.5; done; false\n"
    project.configure(recipes, {"slow.Dockerfile": waits, "Dockerfile": "FROM @BASE@\nCOPY Dockerfile /\n"})

    log = project.pinbot("bump").err

    assert log.index("build slow (linux/amd64): pushed") < log.index("timed: ")
    assert held(project) == []


def test_builder_stages_are_reused_by_an_engine_that_has_lost_them(project):
    def made_by_builders(version):
        project.change("ci", version)
        built = project.pinbot("build", "--json").images["ci"]["reference"]
        assert held(project) == []
        made = project.docker("run", "--rm", "--network=none", built, "cat", "/tools", "/library")
        project.docker("image", "rm", built)
        project.docker("builder", "prune", "--all", "--force", f"--filter=description~={project.namespace}")
        assert project.namespace not in project.docker("buildx", "du", "--verbose").replace(project.registry, "")
        return made

    files = {"images/ci/Dockerfile": STAGES.format(mark=project.namespace)}
    project.with_images("ci", recipe="network: none\ncache_stages: yes", files=files)

    assert made_by_builders(2) == made_by_builders(3) == made_by_builders(4)
    tags = images.tags_of(project.host, f"{project.namespace}/staging/ci")
    assert len([tag for tag in tags if tag.startswith("cache-") and "-stage-" in tag]) == 2


def test_a_second_candidate_gets_the_pinned_images_results_with_no_pull_but_timings_anew(project, proxy):
    def validate(number, outcome="passed", code=0):
        files = {"unit.xml": junit(old="failure", new=outcome), "seconds": "10", "number": str(number)}
        Image(files).push(project.host, f"{project.namespace}/staging/ci", NEW)
        return again(code)

    def again(code):
        proxy.requests.clear()
        result = take(project, "validate", code=code)
        by_engine = [each.path for each in proxy.requests if not each.headers["User-Agent"].startswith("pinbot")]
        return evidence(result), any(f"{project.namespace}/ci/" in path for path in by_engine)

    pinned = Image({"unit.xml": junit(old="failure", new="passed"), "seconds": "9"})
    prepare_checks(project, {"unit": UNIT}, pinned=pinned)
    first, is_pulled = validate(1)
    assert is_pulled and first["unit"]["tests"] == {"already failing": ["old"]}

    second, is_pulled = validate(2, "failure", code=1)
    assert not is_pulled and second["unit"]["tests"] == {"already failing": ["old"], "newly failing": ["new"]}

    _, is_pulled = again(code=1)
    assert is_pulled, "a failure is tried again on both images"

    project.commit({INI: project.read().replace(UNIT, TIMED)})
    for number in (3, 4):
        found, is_pulled = validate(number)
        assert is_pulled and found["unit"]["metrics"]["time"]["pinned"] == 9
