import pytest

from pinbot.services.docker.build_output import failure, may_pass_again

SOLVE = "ERROR: failed to build: failed to solve: "


@pytest.mark.parametrize(
    ("output", "exit_code"),
    [
        (SOLVE + "dockerfile parse error on line 3: unknown instruction: pushd", 1),
        (SOLVE + "dockerfile parse error on line 3: unknown instruction: EOF", 1),
        (SOLVE + 'process "/bin/sh -c git push || echo: denied" did not complete successfully: exit code: 1', 1),
        (SOLVE + 'failed to compute cache key: failed to calculate checksum of ref a::b: "/push": not found', 1),
        (SOLVE + "lstat /denied/push: no such file or directory", 1),
        (SOLVE + 'failed to process "${A:?unauthorized}": A: unauthorized', 1),
        ("#5 0.213 ERROR: dial tcp 127.0.0.1:1: connection refused\n" + SOLVE + "exit code: 1", 1),
        (SOLVE + 'base: failed to do request: Head "http://127.0.0.1:1/v2/": EOF', 3),
        (SOLVE + "failed to compute cache key: failed to copy: failed open: unexpected status code 503", 3),
        (SOLVE + "toomanyrequests: slow down", 3),
        ("#7 ERROR: denied: requested access to the resource is denied", 3),
        ("------\n > pushing 127.0.0.1:1/ci:1 with docker:\n------\nERROR: unknown", 3),
        ("ERROR: failed to receive status: rpc error: code = Unavailable desc = error reading from server: EOF", 3),
    ],
)
def test_tells_the_dockerfiles_faults_from_the_services(output, exit_code):
    assert failure(output, "", "linux/amd64", "Dockerfile").exit_code == exit_code


@pytest.mark.parametrize(
    ("output", "is_full"),
    [
        (SOLVE + "failed to register layer: write /usr/lib/libcublas.so: no space left on device", True),
        ("9.1 OSError: [Errno 28] No space left on device\n" + SOLVE + 'process "pip" did not complete', True),
        ("0.4 E: You don't have enough free space in /var/cache/apt/archives/.\n" + SOLVE + "exit code: 100", True),
        ("#5 0.2 ok: no space left on device\n#5 DONE\n" + SOLVE + 'process "false" did not complete', False),
        (SOLVE + 'process "grep no space left on device" did not complete', False),
        (SOLVE + "failed to push 127.0.0.1:1/ci:1: unknown: no space left on device", False),  # the registry's
    ],
)
def test_a_full_disk_is_reported_as_that(output, is_full):
    error = failure(output, "", "linux/amd64", "Dockerfile")

    assert (error.message.startswith("the disk is full") and error.exit_code == 3) == is_full


RUN = SOLVE + 'process "/bin/sh -c echo denied" did not complete successfully: '


@pytest.mark.parametrize(
    ("output", "is_retried"),
    [
        (f"{RUN}exit code: 1", True),
        (f"{SOLVE}failed to load cache key: invalid response status 503", True),
        (f"{SOLVE}failed to push a: connection reset by peer", True),
        ("ERROR: No such image: a:1", True),
        (f"{SOLVE}failed to push a: denied", False),
        (f"{RUN}context canceled", False),
        (f"0.1 cp: No space left on device\n{RUN}exit code: 1", False),
        (f"0.1 exec /bin/sh: exec format error\n{RUN}exit code: 255", False),
        (f"{SOLVE}dockerfile parse error on line 2: unknown instruction: RUM", False),
        (f'{SOLVE}failed to calculate checksum of ref a: "/b": not found', False),
        ("#5 [2/2] RUN make", False),  # it was killed
    ],
)
def test_only_what_may_mend_itself_is_retried(output, is_retried):
    assert may_pass_again(output) == is_retried
