"""Each limit admits what stands at it, and refuses what is past it."""

from pinbot.util import limits
from support.project import INI


def listed(project, text):
    project.write({INI: text.replace("<--", "")})
    return project.pinbot("list", "--json").json


def values(number):
    return ", ".join(map(str, range(number)))


def test_the_size_of_the_file(project):
    largest = "[pins]\nci: a/b:1\n#".ljust(limits.INI_BYTES)

    assert listed(project, largest) == {"ci": "a/b:1"}
    project.write({INI: f"{largest} ".encode()})
    assert f"error: {INI}: the file is larger than 2 MB" in project.pinbot("list", code=2).err


def test_a_large_file_of_something_else_is_refused_at_its_first_line(refused):
    assert "not a 'key: value'" in refused("[INFO]\n" + "word<--\n" * 390_000)


def test_the_length_of_a_key(refused):
    assert "longer than 256 characters" in refused(f"[pins]\nci{' ' * 100_000}cpu: acme/ci:1<--\n")


def test_the_depth_of_variables(project, refused):
    def chain(depth):
        return (
            "[pins]\nci: a/b:%(v1)s<--\n" + "".join(f"v{n}: %(v{n + 1})s\n" for n in range(1, depth)) + f"v{depth}: 7"
        )

    assert listed(project, chain(limits.INTERPOLATION_DEPTH)) == {"ci": "a/b:7"}
    assert "more than 10 variables" in refused(chain(limits.INTERPOLATION_DEPTH + 1))


def test_variables_that_multiply(project, refused):
    def tower(leaf):
        levels = "".join(f"v{n}: {f'%(v{n + 1})s' * 100}\n" for n in range(1, 9))
        return f"[pins]\nci: a/b:1%(v1)s<--\n{levels}v9: {leaf}"

    assert listed(project, tower("")) == {"ci": "a/b:1"}
    assert f"expands to more than {limits.VALUE_LENGTH} characters" in refused(tower("x"))


def test_the_variants_of_a_recipe(project, refused):
    def recipe(*sizes):
        return "[image ci_{a0}_{a1}]<--\n" + "".join(f"matrix.a{n}: {values(size)}\n" for n, size in enumerate(sizes))

    assert len(listed(project, recipe(10, 100))) == limits.VARIANTS_PER_RECIPE
    assert "expands to more than 1000 images" in refused(recipe(7, 143))
    assert "expands to more than 1000 images" in refused(recipe(*[1000] * 10))


def test_the_depth_of_templates(project, refused):
    def chain(depth):
        links = "".join(f"[template t{n}]\nextends: t{n + 1}\n" for n in range(1, depth))
        return f"[image ci]\nextends: t1\n{links.rstrip()}<--\n[template t{depth}]\n"

    assert listed(project, chain(limits.INHERITANCE_DEPTH)) == {"ci": None}
    assert "a chain of more than 20" in refused(chain(limits.INHERITANCE_DEPTH + 1))
