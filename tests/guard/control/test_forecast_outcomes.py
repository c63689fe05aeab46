"""The forecast agrees with how the tuned set's Deploys really ended."""

import pytest

from tests.benchmarks.deploys.score import WANTED, share_caught, trials
from tests.benchmarks.deploys.sets import apps


@pytest.fixture(scope="module")
def tuned():
    return [trial for app in apps("tuned") for trial in trials(app)]


def test_no_working_deploy_is_forecast_to_fail(tuned):
    assert [str(trial) for trial in tuned if trial.works and trial.forecast] == []


def test_most_failing_deploys_are_forecast_and_refused(tuned):
    assert share_caught(tuned) >= WANTED, "\n".join(str(trial) for trial in tuned if not trial.right)
