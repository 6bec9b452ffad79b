"""An image's files, as the engine gives them to a container."""

import io
import subprocess
import tarfile


def export(project, reference):
    """The open archive of `docker export`."""
    container = project.docker("create", reference, "none").strip()
    try:
        data = subprocess.check_output(["docker", "export", container])
    finally:
        project.docker("rm", container)
    return tarfile.open(fileobj=io.BytesIO(data))
