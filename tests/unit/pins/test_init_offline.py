"""What `init` finds, adds and leaves alone, where it has no pin to look up."""

import configparser

from support.project import INI

REPOSITORIES = "--staging", "localhost:5000/staging/{name}", "--production", "localhost:5000/{dashed}"


def parsed(text):
    parser = configparser.ConfigParser()
    parser.read_string(text)
    return {title: dict(parser[title]) for title in parser.sections()}


def test_finds_dockerfiles_by_each_convention(project):
    project.write(
        {
            "docker/Dockerfile.ci_gpu": "FROM scratch\n",
            "images/cpu/Dockerfile": "FROM scratch\nCOPY install/llvm.sh /\n",
            "images/install/llvm.sh": "",
            "Web-Tools.Dockerfile": "from scratch\n",
            "docker/Dockerfile.ci_gpu.dockerignore": "FROM here on, nothing\n",
            "tools/dockerfile_test.go": "package tools\n",
            "build/Dockerfile": "FROM scratch\n",
            ".gitignore": "build\n",
        }
    )

    project.pinbot("init", *REPOSITORIES, cwd="images")

    assert parsed(project.read()) == {
        "pins": {"web_tools": "", "ci_gpu": "", "cpu": ""},
        "pinbot": {"staging": "localhost:5000/staging/{name}", "production": "localhost:5000/{dashed}"},
        "image web_tools": {"dockerfile": "Web-Tools.Dockerfile"},
        "image ci_gpu": {"dockerfile": "docker/Dockerfile.ci_gpu"},
        "image cpu": {"dockerfile": "images/cpu/Dockerfile", "context": "images"},
    }


def test_a_later_run_adds_only_what_is_new(project):
    project.write({"cpu.Dockerfile": "FROM scratch\n"})
    project.pinbot("init", *REPOSITORIES)
    project.commit()

    assert project.pinbot("init").out == "Nothing to add.\n" and project.git("status", "--porcelain") == ""
    project.write({"gpu.Dockerfile": "FROM scratch\n"})
    project.pinbot("init")
    assert project.git("diff", "--numstat") == f"4\t0\t{INI}"
    assert project.pinbot("list", "--json").json == {"cpu": None, "gpu": None}


def test_the_same_command_can_be_run_again(project):
    project.write({"cpu.Dockerfile": "FROM scratch\n"})
    project.pinbot("init", *REPOSITORIES)

    assert project.pinbot("init", *REPOSITORIES).out == "Nothing to add.\n"
    assert "[pinbot] section already" in project.pinbot("init", "--staging", "localhost:5000/b/{name}", code=2).err


def test_does_not_choose_between_two_dockerfiles(project):
    project.write(dict.fromkeys(["gpu.Dockerfile", "images/gpu/Dockerfile", "cpu.Dockerfile"], "FROM scratch\n"))

    assert "skipped gpu: it could be" in project.pinbot("init", *REPOSITORIES).out
    assert project.pinbot("list", "--json").json == {"cpu": None}


def test_writes_nothing_where_it_cannot_finish(project):
    assert "no Dockerfile and no pin" in project.pinbot("init", code=1).err
    project.commit({"cpu.Dockerfile": "FROM scratch\n"})

    assert "unknown {image}" in project.pinbot("init", "--staging", "a/{image}", "--production", "a/b", code=2).err
    assert "--action" in project.pinbot("init", *REPOSITORIES, "--action", "somewhere", code=2).err
    assert project.git("status", "--porcelain") == ""


def test_needs_no_repositories_and_takes_them_later(project):
    project.commit({"cpu.Dockerfile": "FROM scratch\n"})

    assert "--staging 'HOST/" in project.pinbot("init").out
    project.pinbot("init", *REPOSITORIES)

    assert "staging: localhost:5000/staging/{name}" in project.read()
    assert project.read().count("[image cpu]") == 1


def test_leaves_a_project_within_the_project_alone(project):
    files = "cpu.Dockerfile", "tools/pinbot/images/gpu/Dockerfile"
    project.write(dict.fromkeys(files, "FROM scratch\n") | {f"tools/pinbot/{INI}": "[pins]\n"})

    project.pinbot("init", *REPOSITORIES)

    assert project.pinbot("list", "--json").json == {"cpu": None}
