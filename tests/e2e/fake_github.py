"""A local server that answers the few GitHub routes that jitfarm uses, as GitHub documents them."""
import json
import re
import threading
import time
from collections import namedtuple
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

TOKEN = "test-token"
REPOSITORY = "octo/runtime"
BOT = {"login": "github-actions[bot]", "type": "Bot"}

Request = namedtuple("Request", "method path time")


class FakeGitHub(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.user = BOT  # whose token it is
        self.comments = []
        self.statuses = []
        self.requests = []
        # (method, status, headers, body): each answers the next request with that method.
        self.scripted = []

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self.shutdown()
        self.server_close()

    @property
    def env(self):
        return {"GITHUB_API_URL": self.url, "GITHUB_TOKEN": TOKEN, "GITHUB_REPOSITORY": REPOSITORY}

    def add_comment(self, body, user):
        number = 2**33 + len(self.comments)
        self.comments.append({"id": number, "body": body, "user": user,
                              "html_url": f"{self.url}/pull/7#issuecomment-{number}"})
        return self.comments[-1]

    def list_comments(self, query):
        size = min(int(query.get("per_page", [30])[0]), 100)
        page = int(query.get("page", [1])[0])
        pages = {"prev": page - 1} if page > 1 else {}
        if page * size < len(self.comments):
            pages.update(next=page + 1, last=-(-len(self.comments) // size))
        links = ", ".join(
            f'<{self.url}/repositories/1/issues/7/comments?per_page={size}&page={to}>; rel="{rel}"'
            for rel, to in pages.items())
        return 200, {"Link": links} if links else {}, self.comments[(page - 1) * size:page * size]

    def route(self, method, address, body):
        path = re.sub(f"^/(repos/{REPOSITORY}|repositories/1)/", "", address.path)
        if len(body.get("body", "")) > 65536 or len(body.get("description", "")) > 140:
            return 422, {}, {"message": "Validation Failed"}
        if (method, path) == ("GET", "/user"):
            if self.user == BOT:
                return 403, {}, {"message": "Resource not accessible by integration"}
            return 200, {}, self.user
        if (method, path) == ("GET", "issues/7/comments"):
            return self.list_comments(parse_qs(address.query))
        if (method, path) == ("POST", "issues/7/comments"):
            return 201, {}, self.add_comment(body["body"], self.user)
        if method == "POST" and path.startswith("statuses/"):
            self.statuses.append({**body, "sha": path.split("/")[1]})
            return 201, {}, body
        for comment in self.comments:
            if (method, path) == ("PATCH", f"issues/comments/{comment['id']}"):
                comment["body"] = body["body"]
                return 200, {}, comment
        return 404, {}, {"message": "Not Found"}

    def answer(self, method, path, headers, body):
        self.requests.append(Request(method, path, time.time()))
        if headers["Authorization"] != f"Bearer {TOKEN}" or not headers["User-Agent"]:
            return 401, {}, {"message": "Bad credentials"}
        if self.scripted and self.scripted[0][0] == method:
            return self.scripted.pop(0)[1:]
        return self.route(method, urlsplit(path), body)


class Handler(BaseHTTPRequestHandler):
    def respond(self):
        sent = self.rfile.read(int(self.headers["Content-Length"] or 0))
        status, headers, body = self.server.answer(self.command, self.path, self.headers,
                                                   json.loads(sent or "{}"))
        text = json.dumps(body).encode()
        self.send_response(status)
        for name, value in {**headers, "Content-Length": len(text)}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(text)

    do_GET = do_POST = do_PATCH = respond

    def log_message(self, *arguments):
        pass
