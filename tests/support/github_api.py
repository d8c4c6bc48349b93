"""A loopback stand-in for GitHub's API, with its paging, its limit on a comment and its errors."""

import contextlib
import http.server
import itertools
import json
import re
import threading
from urllib.parse import parse_qs, urlsplit

TOKEN = "the-stand-ins-own-0123456789"
BOT = "github-actions[bot]"
REPOSITORY = "team/app"
NOT_FOUND = 404, {}, {"message": "Not Found"}


class StandIn:
    """One repository with pull request 1. `faults` maps a pattern for `METHOD /path` to its next answers."""

    def __init__(self):
        self.url, self.requests, self.faults = "", [], {}
        self.comments, self.issues, self.linked, self.pulls = [], {}, [], []
        self.is_read_only, self._ids = False, itertools.count(1)

    @property
    def environ(self):
        return {"GITHUB_API_URL": self.url, "GITHUB_REPOSITORY": REPOSITORY}

    @property
    def writes(self):
        return [line.split()[0] for line in self.requests if not line.startswith("GET") and "graphql" not in line]

    def add_comment(self, login, body):
        self.comments.append({"id": next(self._ids), "user": {"login": login}, "body": body})
        return self.comments[-1]

    def answer(self, method, target, headers, payload):
        self.requests.append(f"{method} {target}")
        address = urlsplit(target)
        request = f"{method} {address.path}"
        for pattern, answers in self.faults.items():
            if answers and re.search(pattern, request):
                return answers.pop(0)
        if headers["Authorization"] != f"Bearer {TOKEN}":
            return 401, {}, {"message": "Bad credentials"}
        if request in ("POST /graphql", "POST /api/graphql"):
            return 200, {}, self._graphql(payload["query"], payload["variables"])
        if method != "GET" and self.is_read_only:
            return 403, {}, {"message": "Resource not accessible by integration"}
        if payload and len(payload["body"]) > 65_536:
            return 422, {}, {"message": "Validation Failed"}
        return self._rest(method, address, payload)

    def _rest(self, method, address, payload):
        path = address.path.removeprefix("/api/v3").removeprefix("/repos/")
        if path == f"{REPOSITORY}/issues/1/comments":
            if method == "GET":
                return self._page(self.comments, address)
            return 201, {}, self.add_comment(BOT, payload["body"])
        if re.fullmatch(rf"{REPOSITORY}/commits/\w+/pulls", path):
            return self._page(self.pulls, address)
        for comment in self.comments:
            if path == f"{REPOSITORY}/issues/comments/{comment['id']}":
                if method == "DELETE":
                    self.comments.remove(comment)
                    return 204, {}, None
                comment.update(payload)
                return 200, {}, comment
        if path == f"{REPOSITORY}/issues/1":
            return 200, {}, {"number": 1, "body": "- [ ] Not an issue", "pull_request": {}}
        name = path.replace("/issues/", "#")
        if name in self.issues:
            return 200, {}, {"number": int(name.split("#")[1]), "body": self.issues[name]}
        return NOT_FOUND

    def _page(self, items, address):
        query = {name: int(value) for name, (value,) in parse_qs(address.query).items()}
        size, page = min(query.get("per_page", 30), 100), query.get("page", 1)
        link = f'<{self.url}{address.path}?per_page={size}&page={page + 1}>; rel="next"'
        return 200, {"Link": link} if page * size < len(items) else {}, items[(page - 1) * size : page * size]

    def _graphql(self, query, variables):
        if "viewer" in query:
            return {"data": {"viewer": {"login": BOT}}}
        if ("{owner}/{name}".format(**variables), variables["number"]) != (REPOSITORY, 1) or variables["most"] > 100:
            return {"data": {"repository": None}, "errors": [{"type": "NOT_FOUND", "message": "Could not resolve"}]}
        nodes = [
            {"number": int(number), "body": self.issues[name], "repository": {"nameWithOwner": repository}}
            for name in self.linked[: variables["most"]]
            for repository, number in [name.split("#")]
        ]
        return {"data": {"repository": {"pullRequest": {"closingIssuesReferences": {"nodes": nodes}}}}}


@contextlib.contextmanager
def serve_api():
    api = StandIn()

    class Handler(http.server.BaseHTTPRequestHandler):
        def reply(self):
            sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            status, headers, body = api.answer(self.command, self.path, self.headers, json.loads(sent or "null"))
            self.send_response(status)
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()
            if body is not None:
                self.wfile.write(body if isinstance(body, bytes) else json.dumps(body).encode())

        do_GET = do_POST = do_PATCH = do_DELETE = reply

        def log_message(self, *_):
            pass

    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as server:
        api.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield api
        finally:
            server.shutdown()
