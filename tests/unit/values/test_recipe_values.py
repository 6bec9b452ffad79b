"""`{file:...}` in a recipe's keys, and the keys that vary by platform and axis value."""

import json
import textwrap

import pytest

from pinbot.core.config.config import Config
from pinbot.core.config.names import image_names, one_image
from pinbot.core.data.files import no_file
from pinbot.core.pins.ini import Ini
from pinbot.core.pins.values import Pins
from pinbot.errors import UsageError

AMD, ARM = "linux/amd64", "linux/arm64"
ODD = """a, "b" 'c' ${HOME} {cuda} {file:VERSION} X=1 #\\"""
FILES = {
    "VERSION": "26.10\n",
    "versions.yaml": "GH: 2.10\nYQ: 4.4\n",
    "matrix.yaml": """
        cuda: [12.9.1, 13.0.2]
        py: [3.10, 3.13]
        py_of: {cu129: [3.10], cu130: [3.12, 3.13]}
        exclude: [{CUDA: 13.0.2, PY: 3.10}, {PY: 2.7}]
    """,
    "latest.yaml": "{a: 3.13, b: 3.14}",
    "cuda.json": """{"runtime": [
        {"label": "old", "version": "12.9", "cudnn": 9.10, "x86": "7.5 8.0", "arm": ["9.0a", "8.0"]},
        {"label": "new", "version": "13.0", "cudnn": 9.12, "x86": "8.0", "arm": ["11.0f"]}]}""",
    "odd.json": json.dumps(
        {"text": ODD, "a},'b": "found", "lines": "a\nb", "parent": "{image:x}", "flags": ["--a", "b c"], "nul": "\0"}
    ),
}


def ini_of(text):
    return Ini(textwrap.dedent(text).lstrip("\n").encode(), "x.ini")


def config_of(text, **environ):
    return Config(ini_of(text), environ, read=lambda path: FILES[path].encode() if path in FILES else no_file(path))


def recipe_of(*lines, **environ):
    return config_of("[image x]\n" + "\n".join(lines), **environ).recipes["x"]


@pytest.mark.parametrize(
    ("line", "field", "value"),
    [
        ("args: V={file:VERSION}", "args", {"V": "26.10"}),
        ("args: V = 'v{FILE: ./VERSION }-{file:versions.yaml # GH}'", "args", {"V": "v26.10-2.10"}),
        ("args:\n GH=0\n {file:versions.yaml}\n YQ=5", "args", {"GH": "2.10", "YQ": "5"}),
        ("args: {file:versions.yaml#{A: GH, B: join('}, ', [GH, YQ])}}", "args", {"A": "2.10", "B": "2.10}, 4.4"}),
        ("args: {file:versions.yaml#\n  {A: GH,\n   B: YQ}}", "args", {"A": "2.10", "B": "4.4"}),
        ("args: {file:versions.yaml#absent || `{}`}", "args", {}),
        ("""args: V={file:odd.json#"a},'b"}""", "args", {"V": "found"}),
        ("args: V={file:cuda.json#runtime[?label=='old'].cudnn}", "args", {"V": "9.10"}),
        ("cuda: 12.4\nargs: V={file:odd.json#text}", "args", {"CUDA_VERSION": "12.4", "V": ODD}),
        ("args: V={file:odd.json#lines}", "args", {"V": "a\nb"}),
        ("args: V=${UNSET:-{file:VERSION}}", "args", {"V": "26.10"}),
        ("args: V=${SET:-{file:absent}}", "args", {"V": "{file:VERSION}"}),
        ("args: V={file:${UNSET:-versions}.yaml#${UNSET:-GH}}", "args", {"V": "2.10"}),
        ("args: V=${file:-x}", "args", {"V": "x"}),
        ("dockerfile: v{file:VERSION}/Dockerfile", "context", "v26.10"),
        ("contexts: a=v{file:VERSION}, b=b", "contexts", {"a": "v26.10", "b": "b"}),
        ("tag: {file:VERSION}-{stamp}", "tag", "26.10-{stamp}"),
        ("[pinbot]\ntag: {file:VERSION}-{stamp}", "tag", "26.10-{stamp}"),
        ("hold: {file:odd.json#text}", "hold", ODD),
        ("build_flags: --label 'a={file:odd.json#text}'", "build_flags", ["--label", f"a={ODD}"]),
        ("build_flags: {file:odd.json#flags} -q", "build_flags", ["--a", "b c", "-q"]),
        ("cuda_archs: sm_70, {file:cuda.json#runtime[].x86}", "cuda_archs", ["sm_70", "sm_75", "sm_80"]),
        ("max_age: {file:versions.yaml#length(@)}d", "max_age", 2 * 86400),
    ],
)
def test_a_value_goes_in_as_text(line, field, value):
    assert getattr(recipe_of(line, SET="{file:VERSION}"), field) == value


@pytest.mark.parametrize(
    ("lines", "names"),
    [
        ("matrix.py: {file:matrix.yaml#py}", "cu129-3.10 cu129-3.13 cu130-3.10 cu130-3.13"),
        ("matrix.py: {file:matrix.yaml#py_of.{cu}}", "cu129-3.10 cu130-3.12 cu130-3.13"),
        ("matrix.py: {file:matrix.yaml#py}\nexclude: {file:matrix.yaml#exclude}", "cu129-3.10 cu129-3.13 cu130-3.13"),
        ("matrix.py: 3.10, 3.13\nexclude: {file:matrix.yaml#exclude[].{py: PY}}", "cu129-3.13 cu130-3.13"),
        ("matrix.py: 3.10, 3.13\nexclude: py={file:matrix.yaml#py[0]}", "cu129-3.13 cu130-3.13"),
    ],
)
def test_axes(lines, names):
    config = config_of("[image {cu}-{py}]\ncuda: {file:matrix.yaml#cuda}\n" + lines)

    assert list(config.recipes) == names.split()
    assert config.data_files == ["matrix.yaml"]


def test_a_query_takes_the_axes_and_each_value_keeps_its_origin():
    config = config_of("""
        [template common]
        args: {file:versions.yaml}
        [image ci_{label}]
        extends: common
        cuda: {file:cuda.json#runtime[?label=='{label}'].version}
        matrix.label: {file:cuda.json#runtime[].label}
        args:
            YQ=5
            BASE=cuda:{cuda}
        args.linux/arm64: GH={file:VERSION}
        cuda_archs.linux/amd64: {file:cuda.json#runtime[?label=='{label}'].x86}
        cuda_archs.linux/arm64: {file:cuda.json#runtime[?label=='{label}'].arm[]}
    """)
    old, new = config.recipes.values()

    def origins(argument, platform):
        return [(str(origin), origin.value) for origin in new.origins_of(argument, platform)]

    assert new.args == {"CUDA_VERSION": "13.0", "GH": "2.10", "YQ": "5", "BASE": "cuda:13.0"}
    assert (old.cuda_archs_for(AMD), old.cuda_archs_for(ARM)) == (["sm_75", "sm_80"], ["sm_80", "sm_90a"])
    assert origins("GH", AMD) == [("versions.yaml#GH", "2.10")]
    assert origins("GH", ARM) == [("VERSION", "26.10")]
    assert origins("YQ", AMD) == []
    assert (
        origins("CUDA_VERSION", AMD) == origins("BASE", ARM) == [("cuda.json#runtime[?label=='new'].version", "13.0")]
    )


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("args: V={file:absent.yaml#a}", "absent.yaml does not exist"),
        ("args: V={file:versions.yaml#GHH}", "versions.yaml#GHH finds nothing"),
        ("args: V={file:versions.yaml}", "versions.yaml is a mapping with the keys GH, YQ, not one value"),
        ("args: V={file:matrix.yaml#py}", "matrix.yaml#py is a list of 3.10, 3.13, not one value"),
        ("args: {file:matrix.yaml}", "matrix.yaml#cuda is a list of 12.9.1, 13.0.2, not one value"),
        ("args: {file:versions.yaml#{A: absent}}", "is null, not one value"),
        ("args: {file:VERSION}", "VERSION is the value '26.10' / alone on a line it must be a mapping"),
        ("args: {file:odd.json}", "which is no argument's name"),
        ("args: V={file:VERSION#a}", "it looked for 'a' in the value '26.10'"),
        ("args: V={file:odd.json#parent}", "a value from a file is never expanded"),
        ("args: V={file:odd.json#nul}", "a character that is not text"),
        ("args: V={file:VERSION", "does not end"),
        ("args: V={file:versions.yaml#'}", "does not end"),
        *(
            (f"args: V={{file:{path}}}", "is no file of the repository")
            for path in ("", "/a", "a/../../b", ".git/HEAD")
        ),
        ("target: {file:odd.json#lines}", "has a line break"),
        ("cuda: {file:cuda.json#runtime}", "is a mapping with the keys label, version"),
        ("cuda: {file:cuda.json#runtime[].label}", "cannot use 'old' (from cuda.json#runtime[].label)"),
        ("cuda: {file:cuda.json#`[]`}", "the axis has no values"),
        ("matrix.a: {file:matrix.yaml#{a}}", "axes depend on each other: a -> a"),
        ("exclude: {file:matrix.yaml#exclude}", "there is no axis 'cuda'"),
        ("checks.cu130: a", "no platform or axis has the value 'cu130'"),
        ("runner.linux/arm64: r\n[runner r]\nplatform: linux/amd64", "[runner r] does not serve linux/arm64"),
    ],
)
def test_a_mistake_gives_the_line_and_what_the_file_holds(line, said):
    with pytest.raises(UsageError) as caught:
        recipe_of("dockerfile: Dockerfile", line)

    assert str(caught.value).startswith("x.ini:3: [image x] ")
    assert said in f"{caught.value} / {caught.value.help}"


def test_other_sections_do_not_take_it_for_text():
    with pytest.raises(UsageError, match="cannot be used here"):
        config_of("[check a]\nrun: true\nenv: V={file:VERSION}")


def test_selectors_add_checks_and_architectures_and_choose_the_runner():
    config = config_of(
        """
        [template common]
        checks.linux/ppc64le: power
        [image ci_{cu}]
        extends: common
        cuda: 12.9, 13.0
        platforms: linux/amd64, linux/arm64
        cuda_archs: sm_80
        cuda_archs.cu130: sm_100
        cuda_archs.linux/aarch64: sm_87, sm_80
        checks: unit
        checks.13.0: new
        checks.linux/amd64: avx, new
        runner: any, arm
        runner.cu130: big
        [image by_platform]
        matrix.size: big
        runner.big: big
        runner.linux/amd64: any
        [runner any]
        [runner arm]
        platform: linux/arm64
        [runner big]
        platform: linux/amd64
    """
        + "".join(f"\n        [check {name}]\n        run: true" for name in ("unit", "new", "avx", "power"))
    )

    def of(name, platform):
        recipe = config.recipes[name]
        checks = [check.name for check in recipe.checks_for(platform)]
        return " ".join([recipe.runner_for(platform).name, *checks, *recipe.cuda_archs_for(platform)])

    assert of("ci_cu129", AMD) == "any unit avx new sm_80"
    assert of("ci_cu129", ARM) == "arm unit sm_80 sm_87"
    assert of("ci_cu130", AMD) == "big unit new avx sm_80 sm_100"
    assert of("ci_cu130", ARM) == "arm unit new sm_80 sm_100 sm_87"
    assert of("by_platform", AMD) == "any"
    assert "power" not in [check.name for check in config.recipes["ci_cu129"].checks]


def test_names_are_told_without_the_data_files():
    pins = Pins(
        ini_of("""
            [pins]
            gpu_cu129: acme/gpu:1
            [image gpu_{cu}]
            cuda: {file:absent.yaml#cuda}
            [image wheel_{py}]
            matrix.py: {file:absent.yaml#py}
            [image cpu_{py}]
            matrix.py: 3.12
            args: {file:absent.yaml}
        """)
    )

    names, unlisted = image_names(pins, {})

    assert (names, [section.name for section in unlisted]) == (["gpu_cu129", "cpu_3.12"], ["wheel_{py}"])
    assert [one_image(pins, {}, name) for name in ("gpu*", "gpu_cu130")] == ["gpu_cu129", "gpu_cu130"]
    with pytest.raises(UsageError, match="no image named 'gpus'"):
        one_image(pins, {}, "gpus")


def test_each_variants_own_condition_of_an_alias_must_be_met():
    with pytest.raises(UsageError, match=r"nothing has py=3\.14"):
        config_of("""
            [image {kind}_{py}]
            matrix.kind: a, b
            matrix.py: 3.10, 3.13
            aliases: latest if py={file:latest.yaml#{kind}}
        """)


def test_a_variable_named_file_is_no_misspelt_value_from_a_file():
    config_of("[image x]\nargs: V=${file:-none} {file:VERSION}").refuse_misspelt_files()


@pytest.mark.parametrize("text", ["${file:VERSION}", "{ file:VERSION }", "{versions.yaml#GH}"])
def test_a_misspelt_value_from_a_file_is_refused(text):
    with pytest.raises(UsageError, match="would be taken as plain text"):
        config_of(f"[image x]\nargs: V={text}").refuse_misspelt_files()


@pytest.mark.parametrize("lines", ["checks: Unit", "matrix.py: 3\nchecks.3: unit", "checks.linux/arm64: unit"])
def test_a_check_must_be_listed_by_an_image_and_not_only_by_a_template(lines):
    check = "[check unit]\nrun: pytest"

    config_of(f"[image x]\n{lines}\n{check}").require_sound_checks()
    with pytest.raises(UsageError, match=r"no image lists \[check unit\]"):
        config_of(f"[image x]\n[template t]\n{lines}\n{check}").require_sound_checks()


@pytest.mark.parametrize("line", ["results: junit", "Timeout = 5m"])
def test_a_key_that_is_indented_below_a_script_is_refused_before_any_build(line):
    ini = f"[image x]\nchecks: unit\n[check unit]\nrun: cat >settings <<END\n  {line}\n"

    config_of(f"{ini}  END\n").require_sound_checks()
    with pytest.raises(UsageError, match="is indented, and so part of the script"):
        config_of(ini).require_sound_checks()
