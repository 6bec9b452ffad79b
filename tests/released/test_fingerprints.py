from released import fixed_registry, recipes, recordings


def test_ordinary_recipes_keep_their_fingerprints(old_project, old_registry):
    released = recordings.load("fingerprints")
    fixed_registry.restore(old_registry, released["registry"])

    assert recipes.fingerprints(old_project) == released["fingerprints"]
