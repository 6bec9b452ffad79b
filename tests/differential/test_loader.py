"""The model of the loader against glibc's and musl's own, on generated programs, libraries and modules.

Each file prints its own path when it is loaded, so the two must agree on every file that is taken.
"""

import os
import random
import shutil
import subprocess
from collections import Counter
from pathlib import Path

import pytest

from pinbot.core.contents.loader import Loader
from support import tables, tools

ROOTS, PROGRAMS, MODULES, NAMES = 10, 5, 2, range(4)
DEFAULTS = ["/usr/lib", "/lib/x86_64-linux-gnu", "/usr/lib64", "/usr/local/lib"]
FOLDERS = ["/opt/a", "/opt/b", "/opt/b/c", "/app/lib", *DEFAULTS]
WRITTEN = [*FOLDERS[:4], "$ORIGIN", "${ORIGIN}/../lib", "$ORIGIN/c", "$ORIGIN/../a", "opt/a", "/link/..", "/gone"]
BLANK = b"@" * 40
SOURCES = {
    "announce": f"""
        static const char path[] = "{BLANK.decode()}\\n";
        __attribute__((constructor)) static void announce(void) {{
            long call = 1;
            __asm__ volatile("syscall" : "+a"(call) : "D"(1), "S"(path), "d"(sizeof path - 1) : "rcx", "r11", "memory");
        }}""",
    "start": """
        void *dlopen(const char *, int);
        int main(int count, char **words) { return count > 1 && !dlopen(words[1], 1); }
        __asm__(".globl _start; _start: mov (%rsp), %rsi; lea 8(%rsp), %rdx; lea main(%rip), %rdi;"
                "xor %ecx, %ecx; xor %r9d, %r9d; and $-16, %rsp; call __libc_start_main@PLT");""",
    **{f"gives{name}": f"void f{name}(void) {{}}" for name in NAMES},
    **{f"needs{name}": f"void f{name}(void); static void use(void) {{ f{name}(); }}" for name in NAMES},
}
CHROOT = [*([] if os.geteuid() == 0 else ["unshare", "--map-root-user"]), "/usr/sbin/chroot"]


@pytest.fixture(scope="module")
def parts(tmp_path_factory):
    """Object files, and each library in two releases to link with. Release 2 has the symbol versions V1 and V2."""
    folder = tmp_path_factory.mktemp("parts")
    for name, text in SOURCES.items():
        (folder / f"{name}.c").write_text(text)
    subprocess.run(["gcc", "-c", "-fPIC", *(f"{name}.c" for name in SOURCES)], cwd=folder, check=True)
    (folder / "1.map").write_text("V1 { global: *; };")
    (folder / "2.map").write_text("V1 { }; V2 { global: *; };")
    for name in NAMES:
        for release in (1, 2):
            subprocess.run(["ld", "-o", f"{name}.{release}", *library_flags(name, release)], cwd=folder, check=True)
    return folder


def library_flags(name, release):
    return ["-shared", f"-soname=lib{name}.so.1", f"--version-script={release}.map", f"gives{name}.o"]


class Root:
    """A random file system, with a real loader."""

    def __init__(self, folder, parts, libc, seed):
        self.folder, self.parts, self.random = folder, parts, random.Random(seed)
        self.interpreter, library = self._install_musl() if libc == "musl" else self._install_glibc()
        for name in NAMES:
            for home in self.random.sample(FOLDERS, self.random.randint(3, 5)):
                self._add_library(name, f"{home}/lib{name}.so.1", libc)
        program_flags = ["-pie", f"--dynamic-linker={self.interpreter}", "start.o", "--allow-shlib-undefined", library]
        self.programs = [self._link(f"/app/bin/p{number}", program_flags, NAMES) for number in range(PROGRAMS)]
        self.modules = [self._link(f"/opt/b/m{number}.so", ["-shared"], NAMES) for number in range(MODULES)]
        self.at("/opt/b/c/.")
        self.at("/link").symlink_to("opt/b/c")
        self._configure(libc)

    def at(self, path):
        Path(f"{self.folder}{path.rpartition('/')[0]}").mkdir(parents=True, exist_ok=True)
        return self.folder / path[1:]

    def _install_glibc(self):
        for path in ("/lib64/ld-linux-x86-64.so.2", "/lib/x86_64-linux-gnu/libc.so.6"):
            shutil.copy(path, self.at(path))
        return "/lib64/ld-linux-x86-64.so.2", self.at(path)

    def _install_musl(self):
        path = "/lib/ld-musl-x86_64.so.1"
        for copy in (self.at(path), self.parts / "libc.musl-x86_64.so.1"):
            shutil.copy(tools.folder("musl") / "ld-musl", copy)
        return path, copy.name

    def _add_library(self, name, path, libc):
        real = self.random.choice([path] * 4 + [f"/store/{self.random.randrange(10**9)}/lib{name}.so.1.0"])
        self._link(real, library_flags(name, self.random.choice([1, 2, 2])), NAMES[name + 1 :])
        data = self.at(real).read_bytes()
        for_arm = data[:18] + b"\xb7" + data[19:] if libc == "glibc" else data
        self.at(real).write_bytes(self.random.choice([data] * 15 + [for_arm] * 3 + [b"GROUP(libc.a)" * 9]))
        if real != path:
            self.at(path).symlink_to(real)

    def _link(self, path, flags, may_need):
        needs = self.random.sample(may_need, min(len(may_need), self.random.randint(0, 2)))
        inputs = [word for name in needs for word in (f"needs{name}.o", f"{name}.{self.random.randint(1, 2)}")]
        if self.random.random() < 0.75:
            kind = self.random.choice(["--enable-new-dtags", "--disable-new-dtags"])
            inputs += [kind, f"-rpath={self.some_folders()}"]
        command = ["ld", "-z", "lazy", "-o", self.at(path), *flags, "announce.o", *inputs]
        subprocess.run(command, cwd=self.parts, check=True)
        self.at(path).write_bytes(self.at(path).read_bytes().replace(BLANK, path.encode().ljust(len(BLANK))))
        return path

    def _configure(self, libc):
        listed = self.random.sample(FOLDERS, 3)
        if libc == "glibc":
            self.at("/etc/ld.so.conf").write_text("include /etc/ld.so.conf.d/*.conf\n")
            self.at("/etc/ld.so.conf.d/early.conf").write_text("\n".join(listed[:2]))
            subprocess.run(["/sbin/ldconfig", "-X", "-r", self.folder], check=True, capture_output=True)
            self.at("/etc/ld.so.conf.d/late.conf").write_text(listed[2])  # which the cache does not know
        elif self.random.random() < 0.5:
            self.at("/etc/ld-musl-x86_64.path").write_text("{}:{}\n{}\n".format(*listed))

    def some_folders(self, among=WRITTEN):
        return ":".join(self.random.sample(among, self.random.randint(1, 3)))

    def really_loaded(self, words, env):
        """The generated files that a run loads, or None if it fails. Without /proc, $ORIGIN needs these ways."""
        start = [self.interpreter] if "musl" in self.interpreter else []
        variables = env | {"LD_ORIGIN_PATH": "/app/bin", "PATH": "/usr/bin"}
        done = subprocess.run([*CHROOT, self.folder, *start, *words], env=variables, capture_output=True, text=True)
        assert done.returncode >= 0, words
        return None if done.returncode else set(done.stdout.split())


def modelled(loader, program, module=None):
    host = loader.load(program)
    process = loader.load(module, host) if module and not host.faults else host
    paths = {found.path for found in process.loaded.values()}
    return None if process.faults else {path for path in paths if "/ld-" not in path and "/libc." not in path}


@pytest.mark.parametrize("libc", ["glibc", "musl"])
def test_the_model_takes_the_files_that_the_real_loader_takes(libc, parts, tmp_path):
    loads = Counter()
    for seed in range(ROOTS):
        root = Root(tmp_path / str(seed), parts, libc, f"{libc} {seed}")
        files = tables.of_folder(root.folder).files
        for env in ({}, {"LD_LIBRARY_PATH": root.some_folders([*FOLDERS[:4], "opt/b"])}):
            loader = Loader(tables.contents(files, env))
            for program in root.programs:
                for words in [program], *([program, module] for module in root.modules):
                    real = root.really_loaded(words, env)
                    assert modelled(loader, *words) == real, (seed, env, words)
                    loads[bool(real)] += 1

    assert min(loads[True], loads[False]) > loads.total() / 10
