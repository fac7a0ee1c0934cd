"""A local server with the layout and the habits of the JIT team's Azure blob store."""

import hashlib
import io
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, unquote, urlsplit
from xml.sax.saxutils import escape

GUID = "977ddf60-9a74-4e98-b646-abe0184be97d"
PAGE_SIZE = 2


def zipped(name, content, zip64=False):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as writer:
        with writer.open(name, "w", force_zip64=zip64) as member:
            member.write(content)
    return archive.getvalue()


def tag_of(content):
    return "0x" + hashlib.sha256(content).hexdigest()[:15].upper()


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *arguments):
        pass

    def answer(self, status, body=b"", headers=(), sent=None):
        self.send_response(status)
        for name, value in [("Content-Length", len(body)), *headers]:
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body[:sent])

    def do_GET(self):
        store = self.server
        url = urlsplit(self.path)
        path = unquote(url.path)
        store.requests.append((path, self.headers["Range"]))
        fault = store.faults[path].pop(0) if store.faults.get(path) else None
        query = parse_qs(url.query)
        if fault == "busy":
            self.answer(503)
        elif query.get("comp") == ["list"]:
            self.list(path, query["prefix"][0], query.get("marker", [""])[0])
        elif path in store.blobs:
            self.send_blob(store.blobs[path], fault)
        else:
            self.answer(404, b"<Error><Code>BlobNotFound</Code></Error>")

    def list(self, container, prefix, marker):
        blobs = {
            path[len(container) + 1:]: content
            for path, content in self.server.blobs.items()
            if path.startswith(f"{container}/{prefix}")
        }
        names = [name for name in sorted(blobs) if f"2!&{name}" >= marker]
        page = "".join(
            f"<Blob><Name>{escape(name)}</Name><Properties><Etag>{tag_of(blobs[name])}</Etag>"
            "</Properties></Blob>"
            for name in names[:PAGE_SIZE]
        )
        rest = "".join(escape(f"2!&{name}") for name in names[PAGE_SIZE:][:1])
        xml = (
            '\ufeff<?xml version="1.0" encoding="utf-8"?><EnumerationResults>'
            f"<Blobs>{page}</Blobs><NextMarker>{rest}</NextMarker></EnumerationResults>"
        )
        self.answer(200, xml.encode())

    def send_blob(self, content, fault):
        headers = [("ETag", f'"{tag_of(content)}"')]
        asked = self.headers["Range"] if self.headers["x-ms-version"] else None
        start = int(asked[len("bytes="):-1]) if asked else 0
        if asked and start >= len(content):
            self.answer(416)
            return
        if asked:
            headers.append(("Content-Range", f"bytes {start}-{len(content) - 1}/{len(content)}"))
        body = content[start:]
        self.answer(206 if asked else 200, body, headers, len(body) // 2 if fault else None)


class FakeStore(ThreadingHTTPServer):
    """`faults` gives a path a list of "busy" and "cut", one for each request to come."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.blobs = {}
        self.faults = {}
        self.requests = []

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *exception):
        self.shutdown()
        self.server_close()

    def publish_collection(self, target, name, content, zip64=False):
        path = f"/superpmi/collections/{GUID}/{target.replace('-', '/')}/{name}.zip"
        self.blobs[path] = zipped(name, content, zip64)
        return path

    def publish_disassembler(self, arch, content):
        self.blobs[f"/superpmi/libcoredistools/linux-{arch}/libcoredistools.so"] = content

    def publish_jit(self, commit, arch, name, content, build_type="Checked"):
        self.blobs[f"/jitrollingbuild/builds/{commit}/linux/{arch}/{build_type}/{name}"] = content
