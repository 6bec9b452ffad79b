"""Runs a command and writes down what it used: meter.py REPORT COMMAND...

Linux starts a child's peak memory at its parent's, so the parent must be a small process of its own.
"""

import os
import sys
import time

report, *command = sys.argv[1:]
start = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawnp(command[0], command, os.environ), 0)
seconds = time.perf_counter() - start
with open(report, "w") as file:
    print(
        seconds, usage.ru_maxrss * 1024 / 1e6, usage.ru_oublock * 512 / 1e6, usage.ru_utime + usage.ru_stime, file=file
    )
sys.exit(os.waitstatus_to_exitcode(status))
