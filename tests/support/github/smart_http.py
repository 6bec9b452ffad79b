"""Git over HTTP, through `git http-backend`, with GitHub's refusals."""

from support.github import pushes
from support.github.payloads import BOT
from support.messages import Response


def is_push(request):
    return request.method == "POST" and request.path.endswith("/git-receive-pack")


class SmartHttp:
    def __init__(self, github, repository):
        self._github, self._repository = github, repository

    def handle(self, request):
        repository, _, rest = request.path.partition("/widgets")
        if repository != "/acme" or not rest.startswith(("/", ".git/")):
            return _text(404, "Repository not found.")
        pushing = is_push(request) or request.query.get("service") == "git-receive-pack"
        valid = self._github.token, *self._github.push_tokens
        if (pushing or request.authorized) and (request.basic or ("", None))[1] not in valid:
            message = "Invalid username or token. Password authentication is not supported for Git operations."
            return _text(401, message, {"WWW-Authenticate": 'Basic realm="GitHub"'})
        if pushing and "contents" not in self._github.permissions:
            return _text(403, f"Permission to acme/widgets.git denied to {BOT}.")
        if is_push(request) and pushes.may_decline(self._github) and (declined := self._declined(request.body)):
            return declined
        return self._backend(request, rest.removeprefix(".git"))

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
        output = self._repository.run("http-backend", env=env, stdin=request.body).stdout
        head, _, body = output.partition(b"\r\n\r\n")
        headers = dict(line.split(": ", 1) for line in head.decode().splitlines())
        return Response(int(headers.pop("Status", "200")[:3]), headers, body)

    def _declined(self, body):
        """GitHub gives its reason in the ref's status, where a hook could only get "hook declined"."""
        packets = list(_unpack(body))
        commands = [packet.partition(b"\0")[0].decode() for packet in packets if not packet.startswith(b"shallow ")]
        if not commands:  # git asks like this before it sends a large pack
            return None
        (command,) = commands
        old, new, ref = (word if word.strip("0") else "" for word in command.split())
        pack = body[len(_pack(packets)) :]
        if pack:
            self._repository.git("unpack-objects", "-q", stdin=pack)
        decline = pushes.decline(self._github, self._repository, ref, old, new)
        if not decline:
            return None
        # The report is a run of packets, carried in band 1 of another. Band 2 is for the user.
        report = _pack([b"unpack ok\n", f"ng {ref} {decline.reason}\n".encode()])
        bands = _pack([b"\2" + decline.words.encode(), b"\1" + report])
        return Response(200, {"Content-Type": "application/x-git-receive-pack-result"}, bands)


def _unpack(data):
    while size := int(data[:4], 16):
        yield data[4:size]
        data = data[size:]


def _pack(packets):
    return b"".join(b"%04x%b" % (len(packet) + 4, packet) for packet in packets) + b"0000"


def _text(status, message, headers=()):
    return Response(status, {"Content-Type": "text/plain", **dict(headers)}, f"{message}\n".encode())
