"""A loopback HTTP server that serves one file, and misbehaves on request."""

import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server = self.server
        fault = server.faults.pop(0) if server.faults else None
        start = int(self.headers.get("Range", "bytes=0-").removeprefix("bytes=").rstrip("-"))
        server.starts.append(start)
        if isinstance(fault, int):
            return self.send_error(fault)
        if start >= len(server.data):
            return self.send_error(416)
        start = 0 if fault == "ignore range" else start
        body = b"<html>Please log in</html>" if fault == "html" else server.data[start:]
        self.send_response(206 if start else 200)
        self.send_header("Content-Type", "text/html" if fault == "html" else "application/gzip")
        self.send_header("Content-Length", str(len(body)))
        if server.encoding:
            self.send_header("Content-Encoding", server.encoding)
        self.end_headers()
        self.wfile.write(body[: len(body) // 3] if fault in ("cut", "stall") else body)
        if fault == "stall":
            server.closing.wait(120)
        return None

    def log_message(self, *arguments):
        pass


@contextmanager
def serving(data, faults=(), encoding=""):
    """`faults` spoil the next requests in turn; `starts` records the offset that each asked for."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.data, server.faults, server.starts = data, list(faults), []
        server.encoding = encoding
        server.closing = threading.Event()
        server.url = f"http://127.0.0.1:{server.server_port}/corpus.tar.gz"
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield server
        finally:
            server.closing.set()
            server.shutdown()
