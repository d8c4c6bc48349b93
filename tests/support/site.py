"""A loopback web server whose pages a test sets."""

import contextlib
import http.server
import threading


@contextlib.contextmanager
def serve(pages):
    """Yields the address and the paths requested.

    `pages` maps a path to its text, to (status, headers, bytes), or to a function of the request's headers.
    """
    requested = []

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            requested.append(self.path)
            page = pages.get(self.path, (404, {}, b""))
            page = page(self.headers) if callable(page) else page
            status, headers, body = (200, {}, page.encode()) if isinstance(page, str) else page
            self.send_response(status)
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()
            with contextlib.suppress(OSError):
                self.wfile.write(body)

        def log_message(self, *_):
            pass

    server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    try:
        yield f"http://127.0.0.1:{server.server_port}", requested
    finally:
        server.shutdown()
        server.server_close()
