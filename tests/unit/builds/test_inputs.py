"""An image's inputs in a real git repository: what changes them, and what a build gets."""

import hashlib
import os
import shutil
from unittest import mock

import pytest

from pinbot.core.inputs.fingerprint import changes, inputs_label
from pinbot.core.inputs.needs import Inheritance
from pinbot.errors import Refusal, UsageError
from pinbot.project.project import Project
from pinbot.tree.inputs import Inputs
from pinbot.tree.layout import lay_out
from pinbot.tree.snapshot import Snapshot
from support import project as user
from support.project import INI

PLATFORM = "linux/amd64"
RECIPE = "[image ci]\ndockerfile: Dockerfile\ncontext: src\n"


class Repository(user.Project):
    def start_with(self, instructions, files, recipe=""):
        self.configure(RECIPE + recipe, {"Dockerfile": f"FROM scratch\n{instructions}\n", "src/unused": "", **files})

    def inputs(self, name="ci", inheritance=None):
        project = Project(str(self.root / INI))
        recipe = project.config.recipes[name]
        snapshot = Snapshot(project.ini, project.git.head.tree, project.git.uncommitted())
        return Inputs(snapshot, recipe, {PLATFORM: recipe.args_for(PLATFORM)}, inheritance)

    def changes_after(self, files, name="ci"):
        before = self.inputs(name)
        label = inputs_label(before.settings({}), before.files)
        self.commit(files)
        after = self.inputs(name)
        return "; ".join(changes(label, after.settings({}), after.files))

    def laid_out(self, pinned=None, **options):
        folder = self.root.parent / "laid-out"
        shutil.rmtree(folder, ignore_errors=True)
        return lay_out(self.inputs(**options), PLATFORM, pinned or {}, folder)

    def add_submodule(self, path, files, links=None):
        inner = user.Project(self.root.parent / "inner", "", "", "")
        for name, target in (links or {}).items():
            (inner.root / name).symlink_to(target)
        inner.commit(files)
        (self.root / path).parent.mkdir(parents=True, exist_ok=True)
        inner.root.rename(self.root / path)


@pytest.fixture
def repository(tmp_path, closed_port):
    made = Repository(tmp_path, closed_port, "", f"http://{closed_port}")
    with mock.patch.dict(os.environ, made.env, clear=True):
        yield made


def listing(folder):
    return sorted(str(path.relative_to(folder)) for path in folder.rglob("*"))


@pytest.mark.parametrize(
    ("files", "edit", "expected"),
    [
        ({"src/unused": "1", "README.md": ""}, None, ""),
        ({"src/lib/a.sh": "1"}, None, "src/lib/a.sh changed"),
        ({"src/lib/b.sh": "1"}, None, "src/lib/b.sh added"),
        ({os.fsdecode(b"src/lib/caf\xe9\n"): ""}, None, "src/lib/caf\\xe9\\n added"),
        ({"Dockerfile": "FROM scratch\nCOPY lib /srv\n"}, None, "Dockerfile changed"),
        ({"src/.dockerignore": "**/*.md\n"}, None, ""),
        ({"src/.dockerignore": "**/.gitkeep", "src/lib/logs/.gitkeep": ""}, None, "src/lib/logs added"),
        ({".gitattributes": "* text=auto eol=lf ident\n*.bat eol=crlf\n"}, None, ""),
        ({".gitattributes": "*.sh eol=crlf\n"}, None, "src/lib/a.sh changed"),
        ({}, ("3.12", "{git:commit}"), "argument PYTHON changed from '3.12' to '{commit}'"),
        ({}, ("3.12", "3.13"), "argument PYTHON changed from '3.12' to '3.13'"),
        ({}, ("args:", "build_flags: --shm-size 1g\nargs:"), "build_flags added"),
        ({}, ("args:", "contexts: more=src\nargs:"), "context more added"),
        ({}, ("args:", "secrets: id=pip,env=HOME\nargs:"), "secrets added"),
        ({}, ("args:", "build_flags: --builder big\nmax_size: 5GB\nargs:"), ""),
    ],
)
def test_names_the_input_that_changed(repository, files, edit, expected):
    repository.start_with("COPY lib /", {"src/lib/a.sh": "echo\n"}, "args: PYTHON=3.12")
    ini = {INI: repository.read().replace(*edit)} if edit else {}

    assert repository.changes_after(files | ini) == expected


def test_a_mode_is_an_input(repository):
    repository.start_with("COPY a.sh /", {"src/a.sh": ""})
    repository.git("config", "core.fileMode", "false")
    repository.git("update-index", "--chmod=+x", "src/a.sh")

    assert repository.changes_after({}) == "src/a.sh changed"


def test_a_folder_of_ignored_files_is_there_whatever_the_umask(repository):
    repository.start_with("COPY logs /logs", {"src/logs/today/.gitkeep": "", "src/.dockerignore": "**/.gitkeep"})
    umask = os.umask(0o077)
    try:
        context = repository.laid_out().context
    finally:
        os.umask(umask)

    assert listing(context) == ["logs", "logs/today"]
    assert (context / "logs/today").stat().st_mode & 0o777 == 0o755


def test_a_dockerfiles_own_ignore_file_replaces_the_contexts(repository):
    files = {"src/a.sh": "", "src/b.sh": "", "src/.dockerignore": "a.sh\n", "Dockerfile.dockerignore": "b.sh\n"}
    repository.start_with("COPY ?.sh /", files)

    assert set(repository.inputs().files) == {"Dockerfile", "src/a.sh"}


@pytest.mark.parametrize(("target", "expected"), [("rules", []), ("/rules", []), ("../outside", ["a.sh"])])
def test_an_ignore_file_may_be_a_link_within_the_context(repository, target, expected):
    repository.write({"src/rules": "a.sh", "outside": "a.sh"})
    (repository.root / "src/.dockerignore").symlink_to(target)
    repository.start_with("COPY *.sh /", {"src/a.sh": ""})

    assert listing(repository.laid_out().context) == expected


@pytest.mark.parametrize("rule", ["[ü-z]*", "src\\lib"])
def test_an_ignore_rule_that_would_crash_the_engine_is_refused(repository, rule):
    repository.start_with("COPY . /", {"src/.dockerignore": f"*.md\n{rule}\n"})

    with pytest.raises(Refusal, match="dockerignore: BuildKit cannot read the rule"):
        repository.laid_out()


class TestAttributes:
    @pytest.mark.parametrize(
        ("attribute", "expected"),
        [
            ("eol=crlf", b"$Id$\r\n"),
            ("ident", b"$Id: %s $\n" % hashlib.sha1(b"blob 5\0$Id$\n").hexdigest().encode()),
            ("working-tree-encoding=UTF-16LE", "$Id$\n".encode("utf-16-le")),
            ("filter=upper", b"$ID$\n"),
        ],
    )
    def test_a_conversion_reaches_the_build_and_the_inputs(self, repository, attribute, expected):
        repository.start_with("COPY a /", {"src/a": "$Id$\n", "upper.sh": "tr a-z A-Z\n"})
        repository.git("config", "filter.upper.smudge", "sh upper.sh")
        repository.git("config", "filter.upper.clean", "tr D d")
        before = repository.inputs().files
        repository.write({".gitattributes": f"a {attribute}\n"})
        repository.git("add", ".gitattributes")
        repository.git("commit", "--message=Convert")
        repository.git("rm", "--quiet", "--cached", "src/a")
        repository.git("checkout", "HEAD", "--", "src/a")

        assert (repository.laid_out().context / "a").read_bytes() == expected
        assert repository.inputs().files["src/a"] != before["src/a"]
        assert not repository.inputs().uncommitted

    @pytest.mark.parametrize("committed", ["", "a filter=unknown\n"])
    def test_only_the_committed_ones_count(self, repository, committed):
        repository.start_with("COPY a /", {"src/a": "line\n", ".gitattributes": committed})
        inputs = repository.inputs()
        repository.write({".gitattributes": "* eol=crlf\n", "../.config/git/attributes": "* eol=crlf\n"})
        repository.git("config", "core.autocrlf", "true")

        layout = lay_out(inputs, PLATFORM, {}, repository.root.parent / "laid-out")

        assert (layout.context / "a").read_bytes() == b"line\n"

    def test_they_reach_a_heredoc(self, repository):
        repository.start_with("COPY <<END /a\nline\nEND", {".gitattributes": "Dockerfile eol=crlf\n"})

        assert b"line\r\n" in repository.laid_out().dockerfile.read_bytes()

    def test_an_lfs_file_without_its_content_is_refused(self, repository):
        name = hashlib.sha256(b"weights").hexdigest()
        pointer = f"version https://git-lfs.github.com/spec/v1\noid sha256:{name}\nsize 7\n"
        repository.start_with("COPY model /", {"src/model": pointer})

        assert repository.changes_after({".gitattributes": "model filter=lfs -text\n"}) == "src/model changed"
        with pytest.raises(Refusal, match="Git LFS has no content here for src/model"):
            repository.laid_out()


class TestSubmodules:
    def test_a_glob_reaches_into_one_that_has_to_be_checked_out(self, repository):
        repository.add_submodule("src/third/lib", {"a.txt": ""})
        repository.start_with("COPY third/*/*.txt /", {})
        assert listing(repository.laid_out().context) == ["third", "third/lib", "third/lib/a.txt"]
        files = repository.inputs().files

        shutil.rmtree(repository.root / "src/third/lib")
        (repository.root / "src/third/lib").mkdir()

        assert repository.inputs().files == files
        with pytest.raises(Refusal, match="submodule src/third/lib is not checked out"):
            repository.laid_out()

    def test_a_link_out_of_one_is_not_followed_in_silence(self, repository):
        repository.add_submodule("src/lib", {"a": ""}, links={"in": "a", "out": "../unused"})
        repository.start_with("COPY lib/in /", {})
        repository.laid_out()
        repository.start_with("COPY lib/o* /", {})

        with pytest.raises(Refusal, match="follows a link that leads out of a submodule"):
            repository.laid_out()

    def test_one_can_be_a_context(self, repository):
        repository.add_submodule("lib", {"include/a.h": ""})
        repository.start_with("COPY --from=headers . /", {}, "contexts: headers=lib/include")

        assert set(repository.inputs().files) == {"Dockerfile", "lib"}
        assert os.listdir(repository.laid_out().contexts["headers"]) == ["a.h"]

        repository.start_with("COPY --from=headers . /", {}, "contexts: headers=lib/absent")
        with pytest.raises(Refusal, match="its submodule has no folder 'lib/absent'"):
            repository.laid_out()


class TestNamedContexts:
    def test_each_has_its_own_files_and_ignore_file(self, repository):
        files = {"tools/a": "", "tools/b.md": "", "tools/.dockerignore": "*.md\n.dockerignore"}
        repository.start_with("COPY --from=tools . /", files, "contexts: Tools = ./tools/")

        assert os.listdir(repository.laid_out().contexts["tools"]) == ["a"]
        assert repository.changes_after({"tools/b.md": "1", "src/unused": "1"}) == ""
        assert repository.changes_after({"tools/a": "1"}) == "tools/a changed"

    def test_a_file_that_two_contexts_share_counts_in_each(self, repository):
        repository.start_with("COPY in /\nCOPY --from=inner a* /", {"src/in/a": ""}, "contexts: inner=src/in")

        assert "src/in/a changed" in repository.changes_after({"src/in/.dockerignore": "a"})

    @pytest.mark.parametrize(
        ("value", "message"),
        [
            ("tools", "cannot use 'tools'"),
            ("a=src b=src", "cannot use 'a=src b=src'"),
            ("a=src, A=src", "'a' is named twice"),
            ("scratch=src", "reserves the name"),
            ("a=docker-image://alpine", "is not a folder"),
            ("a=../other", "outside the repository"),
            ("a=absent", "has no folder 'absent'"),
        ],
    )
    def test_bad_values(self, repository, value, message):
        repository.start_with("", {}, f"contexts: {value}")

        with pytest.raises(UsageError, match=message):
            repository.inputs()


def test_images_that_the_dockerfile_does_not_spell_out_are_pinned_too(repository):
    repository.start_with("FROM base:$BUILDARCH", {}, "args: BUILDKIT_SYNTAX=docker/dockerfile:1")
    inheritance = Inheritance({"base:amd64": ["COPY --from=tools / /"]})
    pinned = {"base:amd64": "base@1", "tools": "tools@2", "docker/dockerfile:1": "docker/dockerfile@3"}

    layout = repository.laid_out(pinned, inheritance=inheritance)

    assert layout.contexts == {"base:amd64": "docker-image://base@1", "tools": "docker-image://tools@2"}
    assert layout.args == {"BUILDKIT_SYNTAX": "docker/dockerfile@3"}
