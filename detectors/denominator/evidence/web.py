"""Fetches addresses as a visitor would, a few at a time, within limits on time, size and redirects."""

from __future__ import annotations

import base64
import gzip
import http.client
import io
import itertools
import time
import urllib.error
import urllib.request
import zlib
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any
from urllib.parse import quote, unquote, urlsplit

from denominator import __version__, limits
from denominator.errors import Unavailable
from denominator.evidence.formats.text import decode
from denominator.evidence.probes import Response
from denominator.model import Progress

# Few enough for a development server's listen queue.
_WORKERS = 4
_PAGES_AHEAD = 2 * _WORKERS
_CHUNK_BYTES = 65536
_REACHABLE = "Make sure that the address can be reached from here."


def fetch_all(urls: Sequence[str], timeout: float, progress: Progress) -> Iterator[Response | Unavailable]:
    """Only a few pages are held at a time, since a whole site may not fit in memory."""
    visitor, uses_left = _Visitor(timeout), Counter(urls)
    answers: dict[str, Response | Unavailable] = {}
    pool = ThreadPoolExecutor(_WORKERS)
    try:
        visits = (pool.submit(visitor.visit, url) for url in uses_left)
        ahead = deque(itertools.islice(visits, _PAGES_AHEAD))
        for done, url in enumerate(urls, 1):
            if url not in answers:
                answers[url] = ahead.popleft().result()
                ahead.extend(itertools.islice(visits, 1))
            uses_left[url] -= 1
            progress("Fetching", done, len(urls))
            yield answers[url] if uses_left[url] else answers.pop(url)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


class _Redirects(urllib.request.HTTPRedirectHandler):
    max_redirections = limits.REDIRECTS
    inf_msg = f"its redirects go round in a circle, or pass the limit of {limits.REDIRECTS}\n"

    def redirect_request(self, req: urllib.request.Request, fp: Any, *rest: Any, **named: Any) -> Any:
        following = super().redirect_request(req, fp, *rest, **named)
        # urllib would read the redirect's own body whole, whatever its size.
        fp.close()
        return following


class _TimedStream(io.RawIOBase):
    """A socket's own timeout starts anew with every byte, so a server that drips would never meet it."""

    def __init__(self, stream: Any, seconds: float) -> None:
        self._stream = stream
        self._deadline = time.monotonic() + seconds

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if time.monotonic() > self._deadline:
            raise TimeoutError
        return int(self._stream.readinto(buffer))

    def close(self) -> None:
        self._stream.close()
        super().close()


class _TimedReply(http.client.HTTPResponse):
    def __init__(self, sock: Any, *rest: Any, **named: Any) -> None:
        super().__init__(sock, *rest, **named)
        self.fp = io.BufferedReader(_TimedStream(self.fp.detach(), sock.gettimeout()))


class _TimedHandler(urllib.request.HTTPHandler, urllib.request.HTTPSHandler):
    def do_open(self, http_class: Any, req: urllib.request.Request, **http_conn_args: Any) -> Any:
        def connect(*arguments: Any, **named: Any) -> Any:
            connection = http_class(*arguments, **named)
            connection.response_class = _TimedReply
            return connection

        return super().do_open(connect, req, **http_conn_args)


class _Visitor:
    def __init__(self, timeout: float) -> None:
        self._timeout = timeout
        self._silent_hosts: dict[str, Unavailable] = {}
        # Built by hand, so that a redirect can lead to neither file: nor ftp:.
        self._opener = urllib.request.OpenerDirector()
        for handler in (
            urllib.request.ProxyHandler(),
            urllib.request.UnknownHandler(),
            _TimedHandler(),
            urllib.request.HTTPDefaultErrorHandler(),
            urllib.request.HTTPErrorProcessor(),
            _Redirects(),
        ):
            self._opener.add_handler(handler)

    def visit(self, url: str) -> Response | Unavailable:
        host = url
        try:
            host = urlsplit(url).netloc.rpartition("@")[2]
            return self._silent_hosts.get(host) or self._get(url, host)
        except urllib.error.HTTPError as error:
            error.close()
            is_loop = str(error.reason).startswith(_Redirects.inf_msg)
            return Response(error.code, cause=_Redirects.inf_msg.strip() if is_loop else "")
        except http.client.IncompleteRead:
            return Unavailable(f"{host} broke off its answer", _REACHABLE)
        except (OSError, ValueError, http.client.HTTPException, zlib.error) as error:
            cause = getattr(error, "reason", error)
            if isinstance(cause, TimeoutError):
                # Waiting again for each of a thousand pages would take days.
                silence = Unavailable(f"{host} did not answer within {self._timeout:g} s", _REACHABLE)
                return self._silent_hosts.setdefault(host, silence)
            return Unavailable(f"{host} did not answer: {getattr(cause, 'strerror', None) or cause}", _REACHABLE)

    def _get(self, url: str, host: str) -> Response | Unavailable:
        parts = urlsplit(url)
        path, query = (quote(part, safe="%/:=&?~+!$,;'@()*[]") for part in (parts.path, parts.query))
        request = urllib.request.Request(
            parts._replace(netloc=host, path=path, query=query).geturl(),
            headers={"User-Agent": f"denominator/{__version__}", "Accept": "*/*", "Cache-Control": "no-cache"},
        )
        if parts.username is not None:
            login = base64.b64encode(unquote(f"{parts.username}:{parts.password or ''}").encode()).decode()
            request.add_unredirected_header("Authorization", f"Basic {login}")
        with self._opener.open(request, timeout=self._timeout) as reply:
            body = _body(reply)
            if len(body) > limits.RESPONSE_BYTES:
                return Unavailable(f"{host} sent more than the limit of {limits.RESPONSE_BYTES // limits.MIB} MiB")
            return Response(reply.status, _text(body, reply.headers.get_content_charset()))


def _body(reply: Any) -> bytes:
    """Raises `IncompleteRead`, since half a page would satisfy any `lacks`."""
    body = bytearray()
    while chunk := reply.read1(_CHUNK_BYTES):
        body += chunk
        if len(body) > limits.RESPONSE_BYTES:
            return bytes(body)
    if reply.length:
        raise http.client.IncompleteRead(b"")
    # Object stores send what was uploaded, compressed or not, whatever the request asked for.
    if reply.headers.get("Content-Encoding") != "gzip":
        return bytes(body)
    try:
        with gzip.GzipFile(fileobj=io.BytesIO(body)) as unpacked:
            return unpacked.read(limits.RESPONSE_BYTES + 1)
    except EOFError as error:
        raise http.client.IncompleteRead(b"") from error


def _text(body: bytes, charset: str | None) -> str:
    try:
        return body.decode(charset) if charset else decode(body)
    except (LookupError, ValueError):
        return decode(body)
