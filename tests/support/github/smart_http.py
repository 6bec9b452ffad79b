"""Git over HTTP, through `git http-backend`, with GitHub's refusals."""

from support.github.payloads import BOT
from support.messages import Response

# Declines a ref whose new commits touch a workflow, and says which.
UPDATE_HOOK = """#!/bin/sh
case $3 in *[!0]*) ;; *) exit 0 ;; esac
path=$(git log --full-history -c --format= --name-only "$3" --not --all -- .github/workflows | grep -m 1 .)
[ -z "$path" ] || { echo "$1 $path" >>declined; exit 1; }
"""
APP_REFUSAL = "refusing to allow a GitHub App to create or update workflow `{}` without `workflows` permission"
USER_REFUSAL = "refusing to allow a Personal Access Token to create or update workflow `{}` without `workflow` scope"


def is_push(request):
    return request.method == "POST" and request.path.endswith("/git-receive-pack")


class SmartHttp:
    def __init__(self, github, repository):
        self._github, self._repository = github, repository
        # Not in hooks/, so that a test which pushes straight to the bare repository meets no refusal.
        self._hooks = repository.path / "without-workflows"
        self._hooks.mkdir()
        (self._hooks / "update").write_text(UPDATE_HOOK)
        (self._hooks / "update").chmod(0o755)

    def handle(self, request):
        repository, _, rest = request.path.partition("/widgets")
        if repository != "/acme" or not rest.startswith(("/", ".git/")):
            return _text(404, "Repository not found.")
        pushing = is_push(request) or request.query.get("service") == "git-receive-pack"
        if (pushing or request.authorized) and (request.basic or ("", None))[1] != self._github.token:
            message = "Invalid username or token. Password authentication is not supported for Git operations."
            return _text(401, message, {"WWW-Authenticate": 'Basic realm="GitHub"'})
        if pushing and "contents" not in self._github.permissions:
            return _text(403, f"Permission to acme/widgets.git denied to {BOT}.")
        response = self._backend(request, rest.removeprefix(".git"))
        if is_push(request):
            self._explain_declines(response)
        return response

    def _backend(self, request, path):
        env = {
            "GIT_PROJECT_ROOT": str(self._repository.path),
            "GIT_HTTP_EXPORT_ALL": "1",
            "GIT_PROTOCOL": request.headers.get("Git-Protocol", ""),
            "PATH_INFO": path,
            "QUERY_STRING": request.query_string,
            "REQUEST_METHOD": request.method,
            "REMOTE_USER": "token",
            "CONTENT_TYPE": request.headers.get("Content-Type", ""),
            "CONTENT_LENGTH": str(len(request.body)),
            "HTTP_CONTENT_ENCODING": request.headers.get("Content-Encoding", ""),
        }
        options = [] if "workflows" in self._github.permissions else ["-c", f"core.hooksPath={self._hooks}"]
        output = self._repository.run(*options, "http-backend", env=env, stdin=request.body).stdout
        head, _, body = output.partition(b"\r\n\r\n")
        headers = dict(line.split(": ", 1) for line in head.decode().splitlines())
        return Response(int(headers.pop("Status", "200")[:3]), headers, body)

    def _explain_declines(self, response):
        """GitHub gives its reason in the ref's status, where a hook can only get "hook declined"."""
        declined = self._repository.path / "declined"
        if not declined.exists():
            return
        refusal = APP_REFUSAL if self._github.scopes is None else USER_REFUSAL
        reasons = {}
        for line in declined.read_text().splitlines():
            ref, _, path = line.partition(" ")
            reasons[f"ng {ref} hook declined\n".encode()] = f"ng {ref} {refusal.format(path)}\n".encode()
        declined.unlink()
        # The report is a run of packets, carried in band 1 of another.
        report = b"".join(packet[1:] for packet in _unpack(response.body) if packet[0] == 1)
        response.body = _pack([b"\1" + _pack(reasons.get(line, line) for line in _unpack(report))])


def _unpack(data):
    while size := int(data[:4], 16):
        yield data[4:size]
        data = data[size:]


def _pack(packets):
    return b"".join(b"%04x%b" % (len(packet) + 4, packet) for packet in packets) + b"0000"


def _text(status, message, headers=()):
    return Response(status, {"Content-Type": "text/plain", **dict(headers)}, f"{message}\n".encode())
