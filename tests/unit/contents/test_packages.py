"""Reading each package manager's records from a file table."""

import hashlib

import pytest

from pinbot.core.contents.requirements import unmet_requirements
from pinbot.core.contents.table import FILE, Entry
from support import rpmdb
from support.tables import conda, contents, debs, link, wheel

STATUS, INFO = "/var/lib/dpkg/status", "/var/lib/dpkg/info"
SITE = "lib/python3.11/site-packages"
RPMS = ("bash", "5.1", "9.el9", {"/bin/bash": "b", f"/usr/share/{'x' * 900}": ""}), ("gpg-pubkey", "a", "b", {})


def listed(files):
    return [" ".join(filter(None, (p.source, p.environment, p.name, p.version))) for p in contents(files).packages]


def owned(files):
    """By package, its files outside dpkg's own folder."""
    packages = contents(files).packages
    return {package.name: sorted(path for path in package.files if INFO not in path) for package in packages}


def stanza(name, architecture="amd64", status="install ok installed"):
    return (
        f"Package: {name}\nStatus: {status}\nArchitecture: {architecture}\nVersion: 1\nDescription: a\n Version: 9\n\n"
    )


def test_dpkg_lists_what_is_unpacked_and_names_a_foreign_architecture():
    status = stanza("dpkg") + stanza("libc6") + stanza("libc6", "i386") + stanza("held", "all", "hold ok installed")
    status += stanza("gone", status="deinstall ok config-files") + stanza("half", status="install ok unpacked")
    files = {STATUS: status, f"{INFO}/libc6:amd64.list": "/a\n", f"{INFO}/libc6:i386.list": "/b\n", "a": "", "b": ""}

    assert owned(files) == {"dpkg": [], "libc6": ["/a"], "libc6:i386": ["/b"], "held": [], "half": []}
    assert {package.version for package in contents(files).packages} == {"1"}


def test_dpkgs_paths_follow_a_merged_usr_and_diversions():
    files = debs(("base", "1", {}), ("mawk", "1", {}), ("gawk", "1", {})) | {
        f"{INFO}/base.list": "/.\n/bin\n",
        f"{INFO}/mawk.list": "/.\n/bin\n/bin/awk\n/usr/share/doc/excluded\n",
        f"{INFO}/gawk.list": "/.\n/bin\n/bin/awk\n",
        "/var/lib/dpkg/diversions": "/bin/awk\n/bin/awk.old\ngawk\n",
        "bin": link("usr/bin"),
        "usr/bin/awk": "",
        "usr/bin/awk.old": "",
    }

    assert owned(files) == {"base": ["/bin"], "mawk": ["/usr/bin/awk.old"], "gawk": ["/usr/bin/awk"]}


def test_a_distroless_image_has_a_record_for_each_package():
    record = f"{STATUS}.d/tzdata"
    files = {record: "Package: tzdata\r\nVersion: 2026a\r\n", f"{record}.md5sums": "ab  usr/UTC\n", "usr/UTC": ""}

    (package,) = contents(files).packages

    assert (str(package), package.files) == (
        "tzdata 2026a",
        {record: "", f"{record}.md5sums": "", "/usr/UTC": "md5:ab"},
    )


def test_apk_is_listed_once_under_a_merged_usr():
    record = "C:Q1\nP:musl\nV:1.2-r0\nF:lib\nR:ld.so\nZ:Q1ab=\nR:libc.so\n\nP:meta\nV:1\n"
    files = {"usr/lib/apk/db/installed": record, "lib": link("usr/lib"), "usr/lib/ld.so": "", "usr/lib/libc.so": ""}

    assert listed(files) == ["apk musl 1.2-r0", "apk meta 1"]
    assert contents(files).packages[0].files == {"/usr/lib/ld.so": "Q1:ab=", "/usr/lib/libc.so": ""}


@pytest.mark.parametrize("name", rpmdb.FORMATS)
def test_each_of_rpms_databases_is_read(name):
    files = {f"usr/lib/sysimage/rpm/{name}": rpmdb.FORMATS[name](*RPMS), "bin/bash": "b"}

    (package,) = contents(files | {"var/lib/rpm": link("../../usr/lib/sysimage/rpm")}).packages

    assert (str(package), package.files) == (
        "bash 5.1-9.el9",
        {"/bin/bash": f"sha256:{hashlib.sha256(b'b').hexdigest()}"},
    )


def test_every_environment_is_found_but_no_cache_and_nothing_vendored():
    egg = "Name: Old.Egg\nVersion: 1\n\nVersion: 9\n"
    files = {
        **wheel("Typing_Extensions", "4", site=f"/opt/venv/{SITE}"),
        **wheel("vendored", "1", site=f"/opt/venv/{SITE}/setuptools/_vendor"),
        **wheel("target", "1", site="/app"),
        **wheel("vendored", "2", site="/app/target/_vendor"),
        **wheel("inner", "1", site=f"/app/.venv/{SITE}"),
        **wheel("cached", "1", site="/root/.cache/uv/archive-v0/abc"),
        **wheel("cached", "2", site=f"/opt/conda/pkgs/cached-2-0/{SITE}"),
        **conda("zlib", "1.3", prefix="/src/.pixi/envs/default"),
        "/opt/conda/pkgs/cached-2-0/info/index.json": "{}",
        "/opt/venv/lib64": link("lib"),
        "/usr/lib/python3/dist-packages/Old.Egg-1.egg-info": egg,
        "/usr/local/lib/python3.11/dist-packages/Old.Egg-1.egg/EGG-INFO/PKG-INFO": egg,
    }

    assert listed(files) == [
        "conda /src/.pixi/envs/default zlib 1.3",
        "pip /app/.venv inner 1",
        "pip /app target 1",
        "pip /opt/venv typing-extensions 4",
        "pip /usr old-egg 1",
        "pip /usr/local old-egg 1",
    ]


def test_a_wheel_owns_its_programs_and_its_own_records():
    files = wheel("a", "1", {"a.py": "", "../../../bin/a": ""}, site=f"/v/{SITE}")

    assert owned(files) == {"a": sorted(files)}


@pytest.mark.parametrize(
    ("files", "why"),
    [
        ({STATUS: "Package: cut\nStatus: install ok inst"}, "it lacks 'Version'"),
        ({STATUS: Entry(FILE, size=10**10)}, "too large"),
        ({"lib/apk/db/installed": "\0\0\0"}, "it lacks 'P'"),
        ({"var/lib/rpm/rpmdb.sqlite": "no database " * 50}, "not a database"),
        ({"var/lib/rpm/rpmdb.sqlite": ""}, "not a database"),
        ({"var/lib/rpm/rpmdb.sqlite": rpmdb.sqlite(), "var/lib/rpm/rpmdb.sqlite-wal": "x"}, "write-ahead log"),
        ({"var/lib/rpm/Packages": rpmdb.berkeley(*RPMS)[:1536]}, "it lacks"),
        ({"var/lib/rpm/Packages.db": "text"}, "no ndb database"),
        ({"c/conda-meta/a-1-0.json": "{}"}, "it lacks a name"),
        ({"c/conda-meta/a-1-0.json": "[" * 100_000}, "while decoding a JSON array"),
        ({f"v/{SITE}/a-1.dist-info/INSTALLER": "pip"}, "it lacks 'Name'"),
    ],
)
def test_a_damaged_record_is_named_and_hides_no_other(files, why):
    packages = contents(files | wheel("sound", "1")).packages

    (damaged,) = [package for package in packages if package.damage]
    assert why in damaged.damage and any(f"/{path.lstrip('/')}".startswith(damaged.name) for path in files)
    assert [package.name for package in packages if not package.damage] == ["sound"]


@pytest.mark.parametrize(
    ("requirement", "complaint"),
    [
        ("NumPy (<2)", "a 1 requires numpy<2, and /v has numpy 2.1rc1"),
        ("numpy>=2", ""),
        ("system", "a 1 requires system, and /v lacks it"),
        ("absent; extra == 'test'", ""),
        ("absent; python_version < '3.11'", ""),
        ("absent; python_full_version < '3.11.3'", ""),
        ("absent; platform_machine == 'x86_64'", ""),
        ("absent; platform_machine == 'aarch64' and python_version > '3.9'", "a 1 requires absent, and /v lacks it"),
        ("malformed >= 1.*.x (", ""),
    ],
)
def test_a_requirement_is_judged_in_its_own_environment(requirement, complaint):
    files = wheel("a", "1", requires=[requirement], site=f"/v/{SITE}") | wheel("numpy", "2.1rc1", site=f"/v/{SITE}")
    files |= wheel("numpy", "1.26") | wheel("system", "1") | wheel("local", "1", requires=["system"], site="/wheels")
    files["/v/pyvenv.cfg"] = "include-system-site-packages = false\n"

    assert "".join(unmet_requirements(contents(files), "arm64").values()) == complaint
