"""Recipes, through `plan` and `bump`. tests/unit/pins has the rules for reading them."""

import pytest

from support.project import INI

FILES = {"images/Dockerfile": "FROM @BASE@ AS slim\nFROM slim AS full\n"}


@pytest.fixture
def plan(project):
    def run(recipes, *names, pins="", **options):
        project.configure(recipes, FILES, pins=pins)
        return project.pinbot("plan", "--json", *names, **options).images

    return run


def test_a_recipe_as_people_type_it_means_the_same(project, plan):
    tidy = plan("""
        [image gpu_{cu}]
        dockerfile: images/Dockerfile
        cuda: 12.4, 13.0
        platforms: linux/amd64, linux/arm64
        args: A=1
        max_age: 30d
        checks: unit

        [check unit]
        run: true
        gpu: yes
    """)
    head = project.read().partition("[image")[0]
    typed = """\
[Image  GPU_{CU}]
  Dockerfile = ".\\images\\Dockerfile"
  CONTEXT = ./images/
  CUDA =
      12.4,
      # 12.8
      '13.0',
  platforms = Linux/ARM64/v8 linux/x86_64
  args = A = "1"
  max_age = 30 D
  checks = Unit

[CHECK unit]
run=true
gpu=True"""
    project.commit({INI: f"\ufeff{head}{typed}".replace("\n", "\r\n").encode()})

    images = project.pinbot("plan", "--json").images

    assert {name: image["fingerprint"] for name, image in images.items()} == {
        name: image["fingerprint"] for name, image in tidy.items()
    }


def test_parents_come_first_and_names_may_be_globs(project, plan):
    images = plan("""
        [image child]
        dockerfile: images/Dockerfile
        args: BASE={image:parent}

        [image parent]
        dockerfile: images/Dockerfile

        [image other]
        dockerfile: images/Dockerfile
        hold: until the new
            linker is out
    """)

    assert list(images) == ["parent", "other", "child"] and images["child"]["parents"] == {"parent": ""}
    assert (images["other"]["action"], images["other"]["reasons"]) == ("held", ["until the new linker is out"])
    assert list(project.pinbot("plan", "--json", "OTH*").images) == ["other"]


def test_variants_can_share_a_repository_through_their_tags(project):
    recipe = """
        [image ci_{flavour}]
        dockerfile: images/Dockerfile
        matrix.flavour: a, b
        production: @REGISTRY@/shared
        tag: {flavour}-{stamp}
    """
    project.configure(recipe, FILES)

    project.pinbot("bump")

    assert project.proposed["ci_a"].startswith(f"{project.registry}/shared:a-20")
    assert project.proposed["ci_b"].startswith(f"{project.registry}/shared:b-20")


def test_the_limit_on_the_images_of_all_recipes(project):
    recipes = "".join(f"[image i{n}_{{a}}]\nextends: t\n" for n in range(10))
    most = f"[template t]\nmatrix.a: {', '.join(map(str, range(1000)))}\n{recipes}"
    project.write({INI: most})
    assert len(project.pinbot("list", "--json").json) == 10_000

    project.write({INI: f"{most}[image one_more]\n"})

    said = project.pinbot("list", code=2).err
    assert said.startswith(f"error: {INI}:23: ") and "expand to more than 10000 images" in said
