"""What is said of two images' configs, programs and files that no package owns."""

import json

import pytest

from pinbot.core.contents.differences import differences
from pinbot.report.evidence import describe
from support.tables import PATH, contents, debs, wheel


def said(old, new, volatile=()):
    return [f"{kind}: {words}" for kind, words in describe(differences(old, new, volatile))]


def test_the_config_starts_with_the_user():
    old = contents({}, {"GONE": "1", "KEPT": "1"}, Cmd=["bash"], Labels={"a": "1"})
    new = contents(
        {}, {"EMPTY": "", "KEPT": "1", "PATH": f"{PATH}:/opt/bin"}, User="ci", Entrypoint=["tini"], WorkingDir="/w"
    )

    assert said(old, new) == [
        "config: USER none → ci",
        'config: ENTRYPOINT none → ["tini"]',
        'config: CMD ["bash"] → none',
        "config: WORKDIR none → /w",
        'config: ENV EMPTY none → ""',
        "config: ENV GONE 1 → none",
        "config: ENV PATH …:/usr/bin:/sbin:/bin → …:/usr/bin:/sbin:/bin:/opt/bin",
    ]


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("NPM_TOKEN", "hunter2"),
        ("PGPASSWORD", "abc"),
        ("LICENSE_KEY", "1234-5678"),
        ("PIP_INDEX_URL", "https://me:hunter2@localhost/simple"),
        ("JAVA_OPTS", "-Dpassword=hunter2"),
        ("HARMLESS", "ghp_" + "aB3x" * 9),
    ],
)
def test_a_value_that_may_be_a_secret_is_masked_and_so_is_the_one_it_replaces(name, value):
    old, new = contents({}, {name: "earlier"}), contents({}, {name: value})

    assert said(old, new) == said(new, old) == [f"config: ENV {name} *** → ***"]


def test_a_command_with_a_secret_is_masked_and_plain_values_are_not():
    env = {"TOKENIZERS_PARALLELISM": "false", "NV_CUDNN_PACKAGE": "libcudnn9-cuda-12=9.1.0.70-1"}

    assert said(contents({}), contents({}, env, Cmd=["serve", "--token", "hunter2"])) == [
        "config: CMD none → ***",
        "config: ENV NV_CUDNN_PACKAGE none → libcudnn9-cuda-12=9.1.0.70-1",
        "config: ENV TOKENIZERS_PARALLELISM none → false",
    ]


def test_files_count_unless_a_package_of_either_image_owns_them():
    def image(version, files):
        module = "/usr/lib/python3/dist-packages/yaml.py"
        compiled = {"/usr/lib/python3/dist-packages/__pycache__/yaml.cpython-311.pyc": version}
        owned = debs(("yaml", version, {module: version})) | wheel("six", version, {f"six{version}.py": ""})
        return contents(owned | compiled | {"/var/log/dpkg.log": version, "/stamp": version} | files)

    old = image("1", {"/usr/bin/git": "#!", "/etc/motd": "a"})
    new = image("2", {"/usr/local/bin/ninja": "#!" * 50, "/opt/llvm/lib/a/b.so": "x" * 2000, "/opt/llvm/lib/c": "x"})

    assert said(old, new, ["/stamp", "/var/lib/dpkg/status"]) == [
        "new programs: ninja",
        "programs that are gone: git",
        "files: 5 changed that no package owns, most in /opt/llvm/lib (2 files, 2.0 kB), "
        "/usr/local/bin (1 file, 100 B), /usr/bin (1 file, 2 B), /etc (1 file, 1 B)",
    ]


def test_what_is_stored_is_bounded():
    files = {f"/usr/bin/{'p' * 300}{n}": "#!" for n in range(1000)} | {f"/{n}/file": "" for n in range(1000)}

    found = differences(contents({}), contents(files, {f"V{n}": "a b" * 1000 for n in range(1000)}), [])

    assert found["counts"] == {"config": 1000, "added_programs": 1000, "removed_programs": 0, "files": 2000}
    assert len(json.dumps(found)) < 150_000
    assert ("config", "900 more") in list(describe(found))
