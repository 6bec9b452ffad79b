from types import SimpleNamespace

import pytest

from support.trial import Trial


@pytest.fixture(scope="session")
def new_trial(tmp_path_factory, registry, base, closed_port, once_per_run):
    shared = once_per_run("trials-base", lambda _: base)  # or one process's trials could not use another's builds
    return lambda work=None: Trial.set_up(tmp_path_factory.mktemp("trial"), registry, shared, closed_port, work)


@pytest.fixture
def trial(new_trial):
    with new_trial() as fresh:
        yield fresh


@pytest.fixture(scope="session")
def undisturbed(new_trial, once_per_run):
    """How a bump ends, and its `steps` in order, each with the work that a trial of it may start from.

    The steps from promotion on start from a validated image, which spares a build for each. Of the engine's own
    requests, only the first of each kind counts: how many there are depends on its cache.
    """

    def observe(_):
        with new_trial() as whole:
            whole.project.pinbot("bump")
            outcome = whole.outcome()
        with new_trial(whole.work) as rest:
            rest.project.pinbot("bump")
            assert rest.outcome() == outcome
        assert len(outcome["pull requests"]) == 1 and len(outcome["production"]) == 2

        ours = [step for step in whole.steps if step.nth == 1 or step.kind.startswith(("pinbot", "git", "PyGithub"))]
        early = [(step, None) for step in ours if step not in rest.steps]
        late = [(step, whole.work) for step in rest.steps]
        return SimpleNamespace(outcome=outcome, steps=early + late, work=whole.work)

    return once_per_run("undisturbed", observe)
