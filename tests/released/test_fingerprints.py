import pytest
from released import fixed_registry, recipes, recordings


@pytest.mark.parametrize("release", recordings.RELEASES)
def test_ordinary_recipes_keep_their_fingerprints(old_project, old_registry, release):
    released = recordings.load("fingerprints", release)
    fixed_registry.restore(old_registry, released["registry"])

    then, now = released["fingerprints"], recipes.fingerprints(old_project, recipes.BY_RELEASE[release])

    assert now.keys() == then.keys()
    assert {name for name in now if now[name] != then[name]} == now.keys() & {"cache_and_secret"}  # it missed an input
