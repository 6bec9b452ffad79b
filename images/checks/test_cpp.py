import subprocess


def test_cmake_builds_a_program_that_runs(cmake_build):
    program = cmake_build() / "sum"
    assert subprocess.check_output([program, "100000"], text=True) == "5000050000\n"
