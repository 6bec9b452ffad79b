import os

SIDE, ENVIRONMENT = os.environ["SIDE"], os.environ["TOX_ENV_NAME"]


def test_passes():
    pass


def test_opens():
    assert (SIDE, ENVIRONMENT) not in [("red", "png"), ("other", "jpeg")]
    if (SIDE, ENVIRONMENT) == ("crashed", "jpeg"):
        os.abort()
