"""Runs the installed `pinbot` script in forks of a Python that has done its imports, which take most of a short run.

Each run is a process of its own, with its own arguments, environment, folder, streams and exit code.
"""

import gc
import importlib
import os
import pickle
import pkgutil
import runpy
import signal
import socket
import subprocess
import sys
import tempfile
from functools import cache

_ENV = {"LANG": "C.UTF-8"}
_READ_AT_START = ("LANG", "LC_", "PYTHON", "TZ", "LD_", "SSL_")
_IMPORTED_IN_FUNCTIONS = ("tenacity",)


def can_run(env):
    """Whether a fork starts as a new Python would in this environment."""
    return {name: value for name, value in env.items() if name.startswith(_READ_AT_START)} == _ENV


def run(command, cwd, env, timeout):
    """Returns the exit code, standard output and standard error. After `timeout` seconds, SIGALRM ends the run."""
    ours, theirs = socket.socketpair()
    with ours, tempfile.TemporaryFile("a+") as out, tempfile.TemporaryFile("a+") as err:
        with theirs:
            socket.send_fds(_server().requests, [b"!"], [theirs.fileno(), out.fileno(), err.fileno()])
        ours.sendall(pickle.dumps((command, cwd, env, timeout)))
        code = int(ours.recv(16))
        out.seek(0)
        err.seek(0)
        return code, out.read(), err.read()


@cache
def _server():
    """Starts the Python that forks. It ends with this process, which holds the other end of its socket."""
    requests, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
    with theirs:
        command = [sys.executable, "-P", __file__, str(theirs.fileno())]
        streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL}
        server = subprocess.Popen(command, env=_ENV, pass_fds=[theirs.fileno()], **streams)
    server.requests = requests
    return server


def _import_everything():
    import pinbot

    own = [module.name for module in pkgutil.walk_packages(pinbot.__path__, "pinbot.")]
    for name in (*own, *_IMPORTED_IN_FUNCTIONS):
        if name != "pinbot.__main__":
            importlib.import_module(name)
    gc.freeze()  # or a fork's first collection would copy every page


def _fork_for_each_request(requests):
    """Returns only in a fork, with the descriptors of its request."""
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # so that the kernel reaps the forks
    while descriptors := socket.recv_fds(requests, 1, 3)[1]:
        if os.fork() == 0:
            signal.signal(signal.SIGCHLD, signal.SIG_DFL)
            requests.close()
            return descriptors
        for descriptor in descriptors:
            os.close(descriptor)
    sys.exit()


def _run_script(channel, out, err):
    """Forks once more, so that a parent is there to report how the script ended, even by a signal."""
    if pid := os.fork():
        os.write(channel, b"%d" % os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))
        os._exit(0)

    for descriptor, standard in ((out, 1), (err, 2)):
        os.dup2(descriptor, standard)
        os.close(descriptor)
    with open(channel, "rb") as request:
        sys.argv, cwd, env, timeout = pickle.load(request)
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update({name: os.fspath(value) for name, value in env.items()})
    signal.alarm(timeout)
    runpy.run_path(sys.argv[0], run_name="__main__")


if __name__ == "__main__":
    _import_everything()
    _run_script(*_fork_for_each_request(socket.socket(fileno=int(sys.argv[1]))))
