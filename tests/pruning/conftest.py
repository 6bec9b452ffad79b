import time

import pytest

from support import leftovers
from support.histories import DAY


@pytest.fixture
def adopt(project, registry):
    """Pushes versions of the image `app`, a year old, and commits an INI that pins the last."""

    def make(staged, promoted, *, host=None, staging="staging/app", settings=""):
        start = int(time.time()) - 365 * DAY
        source = project.github.clone_url.removesuffix(".git") if project.github else ""
        stores = [
            [
                leftovers.push(registry, f"{project.namespace}/{path}", "app", start + n, source=source)
                for n in range(count)
            ]
            for path, count in ((staging, staged), ("app", promoted))
        ]
        home = f"{host or project.host}/{project.namespace}"
        ini = f"""
            [pins]
            app: {home}/app:{stores[1][-1].tag}
            [pinbot]
            staging: {home}/{staging}
            {settings}
            [image app]
            dockerfile: Dockerfile
        """
        project.commit({"ci/docker-images.ini": ini, "Dockerfile": "FROM scratch\n"})
        return stores

    return make
