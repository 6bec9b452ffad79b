# For tests/runners/record.py.
npm_install jest jest-junit
