"""Generates the files of a case, and edits to them."""

import io
import tarfile
from typing import NamedTuple

FILE, EXECUTABLE, LINK, SUBMODULE = "100644", "100755", "120000", "160000"


class Entry(NamedTuple):
    mode: str
    content: bytes  # of a submodule, the name of a version of the library


NAMES = ("a.txt", "b.txt", "c.md", "x.py", "ab.py", "A.TXT", ".hidden", ".gitkeep", "id.c", "run.sh")
ODD_NAMES = (
    *("with space.txt", "naïve.md", "日本.py", "a[1].txt", "a1.txt", "st*r.txt", "q?.md", "-dash", "!bang", "#hash"),
    *("$dollar", "back\\slash", "it's", "tab\t.txt", "new\nline", "latin\udce9.txt", "a+b(c).txt", "{x}.py", "a^b"),
)
FOLDERS = ("lib", "lib/deep", "lib/deep/er", "docs", "src", "src/lib", "li", "sp ace", "ü", "d[0]", "third")
VALUES = ("3.10", "3.12", "3", "x")  # of variables; each names a file

# The versions of the repository that submodules hold.
_LIBRARY = {
    "a.txt": Entry(FILE, b"library\n"),
    "x.py": Entry(EXECUTABLE, b"library\n"),
    "lib/b.txt": Entry(FILE, b"library\n"),
    "inside": Entry(LINK, b"lib/b.txt"),
    "out": Entry(LINK, b"../../a.txt"),
    ".gitattributes": Entry(FILE, b"b.txt eol=crlf\n"),
}
LIBRARY = {b"one": _LIBRARY, b"two": _LIBRARY | {name: Entry(FILE, b"2\n") for name in ("a.txt", "lib/b.txt", "c.md")}}


def make_tree(random):
    tree = {"a.txt": _file(random)}
    for value in (*VALUES, "", "amd64"):
        if random.random() < 0.8:
            tree[f"v-{value}.in"] = _file(random)
    for _ in range(random.randint(3, 12)):
        put(tree, _new_path(random), _file(random))
    for _ in range(random.choice((0, 0, 1, 2, 3))):
        put(tree, _new_path(random, ("l", "link.txt", "lk")), _link(random, tree))
    if random.random() < 0.2:
        put(tree, random.choice(("third/lib", "third/lib", "vendor", "lib/sub")), Entry(SUBMODULE, b"one"))
    if random.random() < 0.1:
        put(tree, "pack.tar", Entry(FILE, _archive()))
    if random.random() < 0.25:
        put(tree, random.choice(("", "", "lib/")) + ".gitattributes", _attributes(random))
    if random.random() < 0.55:
        rules = ignore_file(random, tree)
        if random.random() < 0.1:
            tree |= {".dockerignore": Entry(LINK, random.choice((b"rules", b"/rules", b"../rules"))), "rules": rules}
        else:
            tree[".dockerignore"] = rules
    return tree


def paths_in(tree):
    """Its files and folders, and what lies in its submodules and behind its links."""
    paths = set()
    for path, entry in tree.items():
        parts = path.split("/")
        paths.update("/".join(parts[:depth]) for depth in range(1, len(parts) + 1))
        if entry.mode == SUBMODULE:
            paths.update(f"{path}/{inner}" for inner in (*LIBRARY[entry.content], "lib"))
        if entry.mode == LINK:
            folder = entry.content.decode(errors="surrogateescape").removeprefix("../" * (len(parts) - 1)).lstrip("/")
            paths.update(path + other.removeprefix(folder) for other in tree if other.startswith(f"{folder}/"))
    return sorted(paths)


def glob_for(random, path):
    """A pattern that is likely to match the path, and others."""
    parts = path.split("/")
    for _ in range(random.choice((1, 1, 2))):
        index = random.randrange(len(parts))
        name = parts[index]
        # A range that runs backwards, in an ignore file, crashes Docker 28's engine.
        first = name[0] if name[0].isalnum() and name[0].isascii() else "a"
        parts[index] = random.choice(
            (
                *("*", "*", "**", f"*{name[-3:]}", f"{name[:1]}*", f"?{name[1:]}", f"{name[:-1]}?", f"{name}*"),
                *(f"[{first}-z]*", f"[^{first}]*", f"[!{first}]*", f"**/{name}", f"**{name[-2:]}", f"{name[:1]}**"),
            )
        )
    return "/".join(parts)


def ignore_file(random, tree):
    lines = [ignore_rule(random, tree) for _ in range(random.randint(0, 5))]
    if random.random() < 0.3:
        lines.append(random.choice(("**/.gitkeep", "**/*.md", "*/*/*", "# a.txt", " # odd", "", "/", ".", "*.{md,py}")))
    random.shuffle(lines)
    start, end = random.choice((("", "\n"), ("", "\n"), ("\ufeff", "\r\n")))
    return Entry(FILE, (start + end.join(lines)).encode(errors="surrogateescape"))


def ignore_rule(random, tree):
    path = random.choice([path for path in paths_in(tree) if "\n" not in path and "\\" not in path])
    if random.random() < 0.5:
        path = glob_for(random, path)
    form = random.choice(("{}", "{}", "{}", "{}", "/{}", "{}/", "./{}", " {} ", "{}/**", "{}/*", "x/../{}"))
    return random.choice(("", "", "", "!", "!", "! ")) + form.format(path)


def edited(random, tree):
    """The tree after one small change."""
    tree = dict(tree)
    path = random.choice(sorted(tree))
    entry = tree[path]
    kind = random.choice(("change", "change", "change", "mode", "delete", "add", "add", "link", "ignore", "attributes"))
    if kind == "add":
        put(tree, _new_path(random), _file(random))
    elif kind == "link":
        put(tree, _new_path(random, ("l", "link.txt", "lk")), _link(random, tree))
    elif kind == "ignore":
        old = tree.get(".dockerignore", Entry(FILE, b"")).content.split(b"\n")
        rules = random.choice((old[1:], [*old, ignore_rule(random, tree).encode(errors="surrogateescape")]))
        tree[".dockerignore"] = Entry(FILE, b"\n".join(rules))
    elif kind == "attributes":
        tree[".gitattributes"] = _attributes(random)
    elif entry.mode == SUBMODULE:
        tree[path] = Entry(SUBMODULE, b"two")
    elif kind == "delete" and len(tree) > 2:
        del tree[path]
    elif entry.mode == LINK:
        tree[path] = _link(random, tree)
    elif kind == "mode":
        tree[path] = entry._replace(mode=EXECUTABLE if entry.mode == FILE else FILE)
    else:
        tree[path] = entry._replace(content=entry.content + b"\nedited\n")
    return tree


def put(tree, path, entry):
    """Unless a file stands where it needs a folder, or the reverse."""
    if not any(other.startswith(f"{path}/") or f"{path}/".startswith(f"{other}/") for other in tree):
        tree[path] = entry


def _new_path(random, names=None):
    name = random.choice(names or (ODD_NAMES if random.random() < 0.2 else NAMES))
    return f"{random.choice(FOLDERS)}/{name}" if random.random() < 0.7 else name


def _file(random):
    text = f"$Id$ {random.getrandbits(32):x}\nsecond line\n"
    return Entry(EXECUTABLE if random.random() < 0.15 else FILE, text.encode())


def _link(random, tree):
    target = random.choice([*paths_in(tree), ".", "nowhere"])
    start = random.choice(("", "", "/", "../", "../../"))
    return Entry(LINK, (start + target).encode(errors="surrogateescape"))


def _attributes(random):
    def line():
        pattern = random.choice(("*.txt", "*.py", "*.in", "lib/**", "a.*", "*.c"))
        plain = ("eol=crlf", "text eol=lf", "text=auto eol=crlf", "binary", "ident", "-ident", "filter=rot13")
        return f"{pattern} {random.choice((*plain, 'filter=unknown', 'working-tree-encoding=UTF-16LE'))}\n"

    lines = [line() for _ in range(random.randint(1, 3))]
    everything = random.choice(("", "", "* text=auto\n", "* text=auto eol=crlf\n"))
    return Entry(FILE, (everything + "".join(lines)).encode())


def _archive():
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode="w") as archive:
        archive.addfile(tarfile.TarInfo("packed/empty"))
    return data.getvalue()
