"""Reports as pytest, CTest and GoogleTest write them.

Each runner runs here, once as the pinned image and once as the candidate. tests/unit/reports replays more runners.
"""

import os
import subprocess
import sys
import textwrap

from unit.reports import runs
from validation.candidates import problems

PYTEST = """
    import os
    import pytest

    SIDE = os.environ["SIDE"]

    @pytest.fixture
    def device():
        assert SIDE != "worse"

    def test_passes(): pass
    def test_known(): assert False
    def test_fixed(): assert SIDE != "pinned"
    def test_breaks(): assert SIDE != "worse"
    def test_setup(device): pass
    @pytest.mark.parametrize("text", ["<a & b>", "é"])
    def test_text(text): assert SIDE != "worse" or text == "é"
    @pytest.mark.skipif(SIDE != "pinned", reason="no library")
    def test_optional(): pass
    @pytest.mark.skip
    def test_always_skipped(): pass
    @pytest.mark.xfail
    def test_expected(): assert False

    class TestLast:
        def test_interrupts(self):
            if SIDE == "interrupted":
                raise KeyboardInterrupt
        def test_crashes(self):
            if SIDE == "crashed":
                os.abort()
"""
PYTEST_MODULE = """
    import os
    import pytest

    if os.environ["SIDE"] == "unimportable":
        import a_library_that_is_gone
    if os.environ["SIDE"] == "same":
        pytest.importorskip("a_library_that_is_gone")

    def test_library(): pass
"""
CTEST = """
    add_test(passes /bin/true)
    add_test(known /bin/false)
    add_test(breaks /bin/sh -c "test $SIDE != worse")
    add_test(crashes /bin/sh -c "test $SIDE != worse || kill -SEGV $$")
    add_test(optional /bin/sh -c "test $SIDE = pinned || exit 77")
    add_test(disabled /bin/true)
    set_tests_properties(optional PROPERTIES SKIP_RETURN_CODE 77)
    set_tests_properties(disabled PROPERTIES DISABLED TRUE)
    if("$ENV{SIDE}" STREQUAL worse)
        add_test(unbuilt ./never-built)
    else()
        add_test(unbuilt /bin/true)
    endif()
"""
GOOGLETEST = """
    #include <gtest/gtest.h>

    const std::string side = getenv("SIDE");

    TEST(Math, Passes) {}
    TEST(Math, Known) { FAIL(); }
    TEST(Math, Breaks) { EXPECT_NE(side, "worse"); EXPECT_NE(side, "worse"); }
    TEST(Math, Optional) { if (side != "pinned") GTEST_SKIP(); }
    TEST(Math, DISABLED_Slow) {}
    TEST(Math, Crashes) { if (side == "crashed") abort(); }

    struct Width : testing::TestWithParam<int> {};
    TEST_P(Width, Fits) { EXPECT_TRUE(side != "worse" || GetParam() == 8); }
    INSTANTIATE_TEST_SUITE_P(All, Width, testing::Values(8, 16));

    struct Leaks : testing::Environment {
        void TearDown() override { EXPECT_NE(side, "leaky"); }
    };
    auto* leaks = testing::AddGlobalTestEnvironment(new Leaks);
"""
CHECK = runs.check_of("results: junit\nknown_failures: auto\nmay_skip: *ptional, test_b.*")


def judged(folder, command, *sides):
    """The evidence of one check for each side, against the side "pinned". The command writes report.xml."""

    def record(side):
        (report := folder / "report.xml").unlink(missing_ok=True)
        env = {"PATH": os.environ["PATH"], "SIDE": side, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
        code = subprocess.run(command, cwd=folder, env=env, capture_output=True).returncode
        files = {report.name: report.read_bytes()} if report.exists() else {}
        return runs.read(runs.JUNIT, code if code >= 0 else 128 - code, files)

    pinned = record("pinned")
    return {side: runs.judged(record(side), pinned=pinned, check=CHECK).to_json() for side in sides}


def test_pytest(tmp_path):
    (folder := tmp_path / "suite").mkdir()
    (folder / "pytest.ini").touch()
    (folder / "test_a.py").write_text(textwrap.dedent(PYTEST))
    (folder / "test_b.py").write_text(textwrap.dedent(PYTEST_MODULE))
    command = [sys.executable, "-m", "pytest", "--junitxml=report.xml"]

    found = judged(folder, command, "same", "worse", "unimportable", "interrupted", "crashed")

    assert problems(found) == {
        "same": "",
        "worse": "3 tests newly failed: test_a.test_breaks, test_a.test_setup, test_a.test_text[<a & b>]",
        "unimportable": "no test ran, going by $PINBOT_OUT/**/*.xml; 1 test failed: test_b",
        "interrupted": "2 tests pass on the pinned image, and are skipped or absent here: "
        "test_a.TestLast.test_crashes, test_a.TestLast.test_interrupts; to allow that, "
        "add 'test_a.TestLast.test_crashes, test_a.TestLast.test_interrupts' "
        "to the list under may_skip in [check unit]",
        "crashed": "it exited with 134 (SIGABRT), which its results do not explain",
    }
    assert found["same"]["tests"] == {
        "already failing": ["test_a.test_known"],
        "newly skipped": ["test_a.test_optional", "test_b.test_library"],
    }
    assert found["same"]["counts"] == {"passed": 8, "skipped": 3, "newly skipped": 2, "already failing": 1}


def test_ctest(tmp_path):
    (folder := tmp_path / "suite").mkdir()
    (folder / "CTestTestfile.cmake").write_text(CTEST)

    found = judged(folder, ["ctest", "--output-junit", "report.xml"], "same", "worse")

    assert problems(found) == {"same": "", "worse": "3 tests newly failed: breaks, crashes, unbuilt"}
    assert found["same"]["tests"] == {"already failing": ["known"], "newly skipped": ["optional"]}
    assert found["same"]["counts"] == {"passed": 4, "skipped": 1, "newly skipped": 1, "already failing": 1}


def test_googletest(tmp_path):
    (folder := tmp_path / "suite").mkdir()
    (folder / "tests.cpp").write_text(GOOGLETEST)
    subprocess.run(["g++", "tests.cpp", "-o", "tests", "-lgtest", "-lgtest_main", "-pthread"], cwd=folder, check=True)

    found = judged(folder, ["./tests", "--gtest_output=xml:report.xml"], "same", "worse", "leaky", "crashed")

    assert problems(found) == {
        "same": "",
        "worse": "2 tests newly failed: All/Width.Fits/1, Math.Breaks",
        "leaky": "suite NonTestSuiteFailure in report.xml has a failure outside its tests; 1 test failed: Math.Known",
        "crashed": "it exited with 134 (SIGABRT), which its results do not explain",
    }
    assert found["same"]["tests"] == {"already failing": ["Math.Known"], "newly skipped": ["Math.Optional"]}
    assert found["same"]["counts"] == {"passed": 5, "skipped": 1, "newly skipped": 1, "already failing": 1}
