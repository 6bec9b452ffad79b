"""What changed inside an image, as evidence holds it and `pinbot diff` shows it."""

from validation import software
from validation.candidates import NEW, OLD, Case, Image, prepare, take
from validation.software import apks, debs, nvcc, tool

from support import images, rpmdb, tables


def changes(result):
    return [(c["source"], c["name"], c["old"], c["new"]) for c in result.json["platforms"]["linux/amd64"]["changes"]]


def test_the_inventory_covers_package_managers_compilers_and_cuda(project):
    status = debs({"libc6": "2.36-9"}) + debs({"held": "1:2.0"}, "hold ok installed")
    files = {
        "var/lib/dpkg/status": status + debs({"removed": "1.0"}, "deinstall ok config-files"),
        "var/lib/rpm/rpmdb.sqlite": (rpmdb.sqlite(("glibc", "2.34", "100.el9", {})), 0o644),
        **tables.conda("cuda-nvcc-impl", "12.4.131"),
        **tables.conda("openblas", "0.3.28", prefix="/src/.pixi/envs/test"),
        "usr/include/x86_64-linux-gnu/cudnn_version_v9.h": "#define CUDNN_MAJOR 9\n#define CUDNN_MINOR 1\n",
        **apks({"musl": "1.2.5-r0"}),
        **software.wheels("Typing_Extensions 4.12.2"),
        **tool("gcc", "gcc (Ubuntu 11.4.0-1ubuntu1~22.04) 11.4.0"),
        "usr/local/bin/ninja": "#!/bin/sh\necho version GLIBCXX_3.4.21 not found >&2; exit 1\n",
        **tool("hipcc", "HIP version: 5.2.21153-0"),
        **nvcc("12.4.131"),
    }
    runtime = Image({"usr/lib/x86_64-linux-gnu/libcudnn.so.8.9.7": ""})
    prepare(project, {"ci": Case("", Image(files), runtime)})

    result = project.pinbot("diff", "ci", OLD, NEW, "--json")
    alone = project.pinbot("diff", "ci", OLD, NEW, env=project.without_engine())

    assert "the versions of compilers and tools are not compared: no Docker engine" in alone.err
    assert "conda /src/.pixi/envs/test" in alone.out and "11.4.0" not in alone.out
    environments = [change["environment"] for change in result.json["platforms"]["linux/amd64"]["changes"]]
    assert list(filter(None, environments)) == ["/opt/venv", "/opt/conda", "/src/.pixi/envs/test"]
    assert changes(result) == [
        ("toolchain", "CUDA", "", "12.4"),
        ("toolchain", "cuDNN", "8.9.7", "9.1.0"),
        ("toolchain", "gcc", "", "11.4.0"),
        ("toolchain", "hipcc", "", "5.2.21153"),
        ("toolchain", "nvcc", "", "12.4.131"),
        ("pip", "typing-extensions", "", "4.12.2"),
        ("conda", "cuda-nvcc-impl", "", "12.4.131"),
        ("conda", "openblas", "", "0.3.28"),
        ("apk", "musl", "", "1.2.5-r0"),
        ("dpkg", "held", "", "1:2.0"),
        ("dpkg", "libc6", "", "2.36-9"),
        ("rpm", "glibc", "", "2.34-100.el9"),
    ]


def test_diff_puts_toolchain_and_major_versions_first_and_folds_the_rest(project):
    def image(gcc, minor, zlib):
        return Image(tool("gcc", f"gcc {gcc}") | apks({"zlib": zlib} | {f"lib{n}": f"1.{minor}" for n in range(30)}))

    prepare(project, {"ci": Case("", image("12.3.0", 1, "2.0"), image("12.2.0", 0, "1.3"))})

    brief = project.pinbot("diff", "ci", OLD, NEW).out.splitlines()
    whole = project.pinbot("diff", "ci", OLD, NEW, "--all").out.splitlines()

    assert brief[:2] == [f"from {project.registry}/ci:{OLD}", f"  to {project.registry}/staging/ci:{NEW}"]
    assert [line.split() for line in brief[5:-2]] == [
        ["gcc", "toolchain", "12.2.0", "12.3.0"],
        ["zlib", "apk", "1.3", "2.0"],
    ]
    assert brief[-2] == "... and 30 minor changes, which --all lists"
    assert len(whole[5:-1]) == 32 and whole[7].split() == ["lib0", "apk", "1.0", "1.1"]


def test_diff_counts_the_bytes_that_runners_lack_on_each_platform(project):
    pinned = Image(platforms=("linux/amd64", "linux/arm64"))
    prepare(project, {"ci": Case("", Image({"new": "x" * 5000}), pinned)})

    def layers(repository, tag):
        child = images.manifest_of(f"{project.registry}/{repository}:{tag}")["manifests"][0]["digest"]
        return [layer["size"] for layer in images.manifest_of(f"{project.registry}/{repository}@{child}")["layers"]]

    platforms = project.pinbot("diff", "ci", OLD, NEW, "--json").json["platforms"]
    text = project.pinbot("diff", "ci", OLD, NEW).out
    back = project.pinbot("diff", "ci", NEW).out

    old, new = layers("ci", OLD), layers("staging/ci", NEW)
    assert platforms["linux/amd64"]["sizes"] == {"pinned": sum(old), "image": sum(new), "new": new[-1]}
    assert f"(+{new[-1] - old[-1]} B); runners pull {new[-1]} B anew" in text
    assert "linux/arm64: dropped" in text and "linux/arm64: added, " in back


def test_diff_finds_the_candidate_then_the_earlier_pin_and_revisions(project):
    def move_to(version):
        project.commit({"images/ci/installed": f"P:musl\nV:{version}\n"})
        project.pinbot("bump")

    dockerfile = "FROM @BASE@\nCOPY installed /lib/apk/db/installed\n"
    project.with_images("ci", files={"images/ci/Dockerfile": dockerfile})
    move_to("1.0")
    project.merge()
    project.git("tag", "v1")
    assert "ci has no candidate and no earlier pin" in project.pinbot("diff", "ci", code=1).err
    move_to("2.0")

    def diff(*args):  # from the summaries beside the promoted images
        return changes(project.pinbot("diff", "ci", *args, "--json", env=project.without_engine()))

    upgrade = [("apk", "musl", "1.0", "2.0")]
    assert changes(project.pinbot("diff", "ci", "--json")) == upgrade
    project.merge()
    assert diff() == diff("v1") == diff("v1", project.pins()["ci"]) == upgrade
    assert diff("HEAD", "v1") == [("apk", "musl", "2.0", "1.0")]
    assert diff("HEAD") == []


def test_diff_refuses_what_names_no_image(project):
    prepare(project, {"ci": Case(pinned=Image())})

    assert "'v9' is not a revision, a tag of ci or a reference" in project.pinbot("diff", "ci", "v9", code=2).err
    assert "does not exist" in project.pinbot("diff", "ci", f"{project.registry}/ci:gone", code=1).err
    assert "did you mean 'ci'?" in project.pinbot("diff", "cii", code=2).err


def test_the_next_bump_reads_the_pinned_inventory_without_pulling_it(project, proxy):
    prepare(
        project, {"ci": Case(candidate=Image(apks({"musl": "1.0"}) | tool("gcc", "12.2") | software.wheels("six 1")))}
    )
    take(project, "bump")
    project.merge()
    shown = project.pinbot("show", "ci", "--json").json["platforms"]["linux/amd64"]
    assert shown["packages"]["pip"] == shown["environments"]["pip /opt/venv"] == {"six": "1"}
    Image(apks({"musl": "2.0"}) | tool("gcc", "12.3")).push(project.host, f"{project.namespace}/staging/ci", "next")
    proxy.requests.clear()

    result = project.pinbot("bump", "--tag", "next")

    assert "**New major versions**: `musl` 1.0 → 2.0" in result.out and "`gcc` 12.2 → 12.3" in result.out
    pulled = [each.path for each in proxy.requests if each.headers.get("User-Agent", "").startswith("docker")]
    assert pulled and not any(f"/{project.namespace}/ci/" in path for path in pulled)
