"""`init` gets real projects' layouts right, or says what it is unsure of."""

import configparser
import re

import pytest

from support.project import INI

FROM = "FROM scratch\n"


@pytest.fixture
def init(project):
    """Runs `init` among some files. Returns the INI's sections, and what it said."""

    def run(files):
        project.write(files)
        said = project.pinbot("init").out
        parser = configparser.ConfigParser()
        parser.read_string(project.read())
        return {title.removeprefix("image "): dict(parser[title]) for title in parser.sections()}, said

    return run


@pytest.mark.parametrize(
    ("path", "copy", "files", "context", "doubt"),
    [
        ("docker/Dockerfile.x", "COPY . /src", ["docker/install.sh"], ".", "or set 'context: docker'"),
        ("images/x/Dockerfile", "COPY . /src", [], ".", "taken to be '.'"),
        ("images/x/Dockerfile", "COPY . /src", ["images/x/app.py"], None, "or set 'context: .'"),
        ("docker/Dockerfile.x", "COPY . /src", ["docker/.dockerignore"], None, None),
        ("docker/Dockerfile.x", "COPY setup.py /\nCOPY . /src", ["setup.py"], ".", None),
        ("docker/Dockerfile.x", "COPY *.txt /", ["a.txt"], ".", None),
        ("docker/Dockerfile.x", "COPY $UNKNOWN /", [], None, None),
        ("x.Dockerfile", "COPY . /src", [], None, None),
        ("x.Dockerfile", "RUN --mount=source=bin,target=/b true", ["context/bin/a"], "context", None),
        ("a/b/Dockerfile.x", "COPY here gone /", ["a/here"], "a", "lacks gone"),
    ],
)
def test_context(init, path, copy, files, context, doubt):
    sections, said = init({path: f"{FROM}{copy}\n", **dict.fromkeys(files, "")})

    assert sections["x"].get("context") == context
    assert doubt in said if doubt else "unsure" not in said


@pytest.mark.parametrize(
    ("workflow", "adopted"),
    [
        ("", {"ci", "docs", "release", "tools"}),
        ("file: ./docker/Dockerfile.tools\n# not docker/Dockerfile.release", {"ci", "tools"}),
    ],
)
def test_leaves_out_dockerfiles_that_are_not_for_ci(init, project, workflow, adopted):
    paths = [f"docker/Dockerfile.{name}" for name in ("ci", "release", "tools")]
    paths += ["images/docs/Dockerfile", "tests/data/broken/Dockerfile", "3rdparty/lib/Dockerfile"]

    sections, said = init({**dict.fromkeys(paths, FROM), ".github/workflows/images.yml": workflow})

    assert set(sections["pins"]) == adopted and "tests/data/broken/Dockerfile" in said
    assert "Nothing to add" in project.pinbot("init").out
    assert "broken" in init({INI: project.read().replace("[pins]", "[pins]\nbroken:")})[0]


def test_takes_the_only_dockerfile_wherever_it_is(init):
    assert init({"tests/env/Dockerfile": FROM})[0]["pins"] == {"env": ""}


def test_a_name_gives_the_platform(init):
    names = ["cpu_aarch64", "i386", "cpu_x86_64", "ci_arm"]

    sections, said = init({f"Dockerfile.{name}": FROM for name in names})

    assert [sections[name].get("platforms") for name in names] == ["linux/arm64", "linux/386", None, None]
    assert "unsure of ci_arm: the name suggests ARM" in said


def test_arguments_without_a_value_come_from_data_files(init):
    arguments = [
        "OS=notset",
        "GH_VER=notset",
        "CUDNN_VERSION",
        "YQ_VER=1",
        "TWICE",
        "NOWHERE",
        "API_TOKEN",
        "TARGETARCH",
    ]

    sections, said = init(
        {
            "x.Dockerfile": "ARG OS=notset\nFROM base:${OS}\n" + "".join(f"ARG {each}\n" for each in arguments),
            "versions.yaml": "GH_VER: 2.10\nYQ_VER: 2\nTWICE: 1\nAPI_TOKEN: hush\n",
            "matrix.yaml": "OS: [a, b]\nTWICE: 2\nlatest: {OS: b}\n",
            "ci/cuda.json": '{"runtime": [{"cudnn_version": "9.1"}, {"cudnn_version": "9.2"}]}',
            "tests/fixture.yaml": "NOWHERE: 1\n",
            "broken.yaml": "GH_VER: [\n",
        }
    )

    assert sections["x"]["args"].split() == [
        "OS={file:matrix.yaml#OS[0]}",
        "GH_VER={file:versions.yaml#GH_VER}",
        "CUDNN_VERSION={file:ci/cuda.json#runtime[0].cudnn_version}",
    ]
    assert "OS is the first of 2 in {file:matrix.yaml#OS}" in said
    assert "first of 2 in {file:ci/cuda.json#runtime[].cudnn_version}" in said
    assert "YQ_VER" not in said and "TWICE has several values" in said
    assert "nothing gives NOWHERE, API_TOKEN a value" in said


def test_a_file_that_lists_the_images_gives_a_recipe_for_each(init):
    listed = """
        x-versions: {cuda: &cuda "12.9"}
        acme-ci.gpu: {definition: gpu, build_args: {CUDA: *cuda}}
        acme-ci.gpu_aarch64: {definition: gpu, build_args: {CUDA: *cuda}}
        acme-ci.lint: {definition: lint}
    """

    sections, said = init({"images.yml": listed, "Dockerfile.gpu": f"ARG CUDA=notset\n{FROM}", "Dockerfile.lint": FROM})

    assert list(sections["pins"]) == ["gpu", "gpu_aarch64", "lint"] and "unsure" not in said
    assert sections["gpu_aarch64"] == {
        "dockerfile": "Dockerfile.gpu",
        "platforms": "linux/arm64",
        "args": '\n{file:images.yml#"acme-ci.gpu_aarch64".build_args}',
    }


def test_pins_in_yaml_are_taken_and_fixtures_are_no_copies(init, project):
    cpu = f"{project.registry}/ci-cpu"
    project.commit(
        {
            "ci/tags.yml": f"# ours\r\n{cpu}: '1.2'\r\n@REGISTRY@/ci-cu130: 1.2\r\n",
            "ci/bases.yml": "@REGISTRY@/gpu: 7\n",
            "Dockerfile.cpu": FROM,
            "Dockerfile.gpu": "FROM @REGISTRY@/gpu:7\n",
            "run.sh": f"{cpu}:1.1",
            "tests/data.json": f"{cpu}:1.2",
            "ci/test_pins.py": f"{cpu}:1.2",
        }
    )

    sections, said = init({})

    assert sections["pins"] == {"cpu": f"{cpu}:1.2", "gpu": ""} and sections["pinbot"]["copies"] == "ci/tags.yml"
    assert f"unsure of ci/tags.yml: no Dockerfile has the name of {project.registry}/ci-cu130:1.2" in said
    assert "\nrun.sh may hold copies" in said


@pytest.mark.parametrize(
    ("script", "tags"),
    [
        ("docker push @REGISTRY@/cpu:latest\ndocker push '@REGISTRY@/cpu:main'", ["latest", "main"]),
        ("run: docker buildx imagetools create -t @REGISTRY@/cpu:latest $FROM", ["latest"]),
        ("push: true\ntags: @REGISTRY@/${{ matrix.name }}:latest", ["latest"]),
        ('IMAGE_TAG="main"\ndocker push "$REPOSITORY:$IMAGE_TAG"', ["main"]),
        ('docker push "${REPOSITORY}:${BRANCH_NAME}"', ["main"]),
        ("IMAGE_TAG=${IMAGE_TAG:-latest}\ndocker build -t local:$IMAGE_TAG .", []),
        ("docker push @REGISTRY@/other:nightly", ["nightly"]),
        ("docker run @REGISTRY@/cpu:latest\nruns-on: ubuntu-latest\ndocker push @REGISTRY@/cpu:1.3", []),
        ("# docker push @REGISTRY@/cpu:latest\ndocker build -t @REGISTRY@/cpu:latest .", []),
    ],
)
def test_a_moving_tag_that_a_script_pushes_is_offered_as_an_alias(init, script, tags):
    sections, said = init({"ci/tags.yml": "@REGISTRY@/cpu: 1.2", "Dockerfile.cpu": FROM, "ci/publish.sh": script})

    assert "aliases" not in sections["cpu"]
    assert re.findall(r"add 'aliases: (\w+)'", said) == tags and said.count("unsure") == len(tags)


def test_a_pinned_tag_is_never_offered_as_an_alias(init):
    files = {INI: "[pins]\ncpu: @REGISTRY@/cpu:latest", "Dockerfile.cpu": FROM}

    assert "aliases" not in init({**files, "push.sh": "docker push @REGISTRY@/cpu:latest"})[1]


@pytest.mark.parametrize(
    ("line", "follow"), [("export IMAGE_TAG=main\r", "main"), ('IMAGE_TAG="${IMAGE_TAG:-2.4}" # ours', "newest")]
)
def test_a_tag_that_a_script_pulls_is_offered_follow_and_a_copy(init, project, line, follow):
    project.write({"ci/tag.sh": f"{line}\ndocker run $HOST/$REPOSITORY:$IMAGE_TAG\n"})

    for said in (project.pinbot("init", code=1).err, init({"Dockerfile.lint": FROM})[1]):
        assert f"'follow: {follow}'" in said and "'copies.NAME: ci/tag.sh#IMAGE_TAG'" in said


def test_pins_without_a_dockerfile_are_offered_follow_and_their_bare_tag_a_copy(init):
    pins = "[pins]\ntag: 2.4\ncpu: @REGISTRY@/cpu:%(tag)s\ngpu: @REGISTRY@/gpu:%(tag)s\nlint: @REGISTRY@/lint:main"

    _, said = init({INI: pins, "ci/tag.sh": "CI_IMAGE_TAG=2.4\n"})

    assert "of cpu, gpu: there is no Dockerfile of that name; if others publish it, add 'follow: newest'" in said
    assert "'follow: main'" in said and "add 'copies.NAME: ci/tag.sh#CI_IMAGE_TAG'" in said


def test_a_stale_bare_tag_is_mended_with_the_tag_and_the_digest(project):
    pin = f"main@sha256:{'a' * 64}"
    settings = "copies.cpu: ci/tag.sh#IMAGE_TAG"
    files = {"ci/tag.sh": f"IMAGE_TAG=main@sha256:{'b' * 64}\n"}
    project.configure("[image cpu]\nfollow: main", files, settings=settings, pins=f"cpu: @REGISTRY@/cpu:{pin}")
    said = project.pinbot("check", "--offline", code=1).out

    assert f"help: write {pin}\n" in said
