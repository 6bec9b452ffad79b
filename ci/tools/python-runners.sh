# For tests/runners/record.py.
pypi pytest pytest-xdist pytest-rerunfailures tox lit
