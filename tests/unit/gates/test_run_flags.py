"""Reading `run_flags`. tests/validation/test_run_flags.py holds what they do against the docker command."""

import pytest
from unit.gates.samples import recipe

from pinbot.errors import Refusal, UsageError
from pinbot.services.docker import failures


def flags(text, of_check=""):
    own = recipe(
        f"run_flags: {text}\nchecks: unit\n[check unit]\nrun: true\nrun_flags: {of_check}", {"CACHE": "/cache"}
    )
    return " ".join(map(str, own.run_flags_for(own.checks[0])))


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("", "--shm-size=1g"),
        ("--shm-size 4g", "--shm-size=4g"),
        ("--shm-size=4GB\n  --privileged", "--shm-size=4GB --privileged=true"),
        ("--privileged \\\n  --ipc host", "--shm-size=1g --privileged=true --ipc=host"),
        ("--net=host -u1000 -m=2g", "--shm-size=1g --network=host --user=1000 --memory=2g"),
        ("-v ${CACHE}:/c:ro -v './my data:/d'", "--shm-size=1g --volume=/cache:/c:ro --volume=./my data:/d"),
        ("--ulimit memlock=-1 --ulimit stack=1:2", "--shm-size=1g --ulimit=memlock=-1 --ulimit=stack=1:2"),
        ("--device nvidia.com/gpu=all", "--shm-size=1g --device=nvidia.com/gpu=all"),
    ],
)
def test_flags_are_in_dockers_spelling(text, meant):
    assert flags(text) == meant


def test_a_checks_flags_override_the_images_setting_by_setting():
    of_image = "--group-add video --shm-size=2g --privileged --cap-add=A --ulimit=nofile=1 -v /a:/data -v /b:/b"
    of_check = "--privileged=false --cap-add=B --ulimit=nofile=2 -v /c:/data/ --group-add=44"

    assert flags(of_image, of_check) == (
        "--shm-size=2g --group-add=video --privileged=false --cap-add=A --ulimit=nofile=2 --volume=/c:/data/ "
        "--volume=/b:/b --cap-add=B --group-add=44"
    )


@pytest.mark.parametrize(
    ("text", "problem", "help"),
    [
        ("--gpus all", "cannot use '--gpus'", "the keys 'env' and 'gpu'"),
        ("-eA=1", "cannot use '-e'", "the keys 'env' and 'gpu'"),
        ("--shm_size=1g", "cannot use '--shm_size'", "--shm-size"),
        ("--pid=host", "cannot use '--pid'", "--security-opt"),
        ("--privileged yes", "cannot use 'yes'", "as for 'docker run'"),
        ("--shm-size", "--shm-size has no value", "--shm-size=4g"),
        ("--user --privileged", "--user cannot be '--privileged'", "--user=1000:1000"),
        ("--memory=lots", "--memory cannot be 'lots'", "--memory=16g"),
        ("--ulimit nofile", "--ulimit cannot be 'nofile'", "nofile=1024:4096"),
        ("-v ~/cache:/cache", "-v cannot be '~/cache:/cache'", "/var/cache"),
        ("-v /tmp/out://pinbot/out", "/pinbot is pinbot's own folder", "somewhere else"),
        ("-v '/a:/b", "no closing quotation", "as in a shell"),
    ],
)
def test_any_other_is_refused_by_name(text, problem, help):
    with pytest.raises(UsageError) as refused:
        flags(text)

    assert str(refused.value) == f"images.ini:4: [image ci] run_flags: {problem}"
    assert help in refused.value.help


@pytest.mark.parametrize(
    ("said", "kind"),
    [
        ('could not select device driver "" with capabilities: [[gpu]]', failures.NoGpu),
        ('error gathering device information while adding custom device "/dev/kfd"', failures.NoGpu),
        ('error gathering device information while adding custom device "/dev/kvm"', failures.MachineLacks),
        ('exec: "bash": executable file not found in $PATH: unknown', failures.NoSuchProgram),
        ("nvidia-container-cli: requirement error: unsatisfied condition: cuda>=13.0", failures.CannotStart),
        ("exec format error", failures.WrongFormat),
        ("opening seccomp profile (/r/a.json) failed: open /r/a.json: no such file or directory", Refusal),
        ("no space left on device", type(None)),
    ],
)
def test_the_engines_refusals_are_told_apart(said, kind):
    assert type(failures.of_refusal(said, wants_gpu=True)) is kind
