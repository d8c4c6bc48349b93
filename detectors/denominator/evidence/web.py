"""Fetches addresses as a visitor would, a few at a time, within limits on time, size and redirects."""

from __future__ import annotations

import base64
import http.client
import time
import urllib.error
import urllib.request
import zlib
from collections.abc import Sequence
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
_CHUNK_BYTES = 65536
_REACHABLE = "Make sure that the address can be reached from here."


def fetch_all(urls: Sequence[str], timeout: float, progress: Progress) -> list[Response | Unavailable]:
    visitor, unique = _Visitor(timeout), list(dict.fromkeys(urls))
    answers: dict[str, Response | Unavailable] = {}
    pool = ThreadPoolExecutor(_WORKERS)
    try:
        for url, answer in zip(unique, pool.map(visitor.visit, unique), strict=True):
            answers[url] = answer
            progress("Fetching", len(answers), len(unique))
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
    return [answers[url] for url in urls]


class _Redirects(urllib.request.HTTPRedirectHandler):
    max_redirections = limits.REDIRECTS

    def redirect_request(self, req: urllib.request.Request, fp: Any, *rest: Any, **named: Any) -> Any:
        following = super().redirect_request(req, fp, *rest, **named)
        # urllib would read the redirect's own body whole, whatever its size.
        fp.close()
        return following


class _Visitor:
    def __init__(self, timeout: float) -> None:
        self._timeout = timeout
        self._silent_hosts: dict[str, Unavailable] = {}
        # Built by hand, so that a redirect can lead to neither file: nor ftp:.
        self._opener = urllib.request.OpenerDirector()
        for handler in (
            urllib.request.ProxyHandler(),
            urllib.request.UnknownHandler(),
            urllib.request.HTTPHandler(),
            urllib.request.HTTPSHandler(),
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
            return Response(error.code)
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
            body = self._body(reply)
            if len(body) > limits.RESPONSE_BYTES:
                return Unavailable(f"{host} sent more than the limit of {limits.RESPONSE_BYTES // limits.MIB} MiB")
            return Response(reply.status, _text(body, reply.headers.get_content_charset()))

    def _body(self, reply: Any) -> bytes:
        deadline, body = time.monotonic() + self._timeout, bytearray()
        while len(body) <= limits.RESPONSE_BYTES and (chunk := reply.read1(_CHUNK_BYTES)):
            body += chunk
            if time.monotonic() > deadline:
                raise TimeoutError
        # Object stores send what was uploaded, compressed or not, whatever the request asked for.
        if reply.headers.get("Content-Encoding") == "gzip" and len(body) <= limits.RESPONSE_BYTES:
            return zlib.decompressobj(wbits=31).decompress(body, limits.RESPONSE_BYTES + 1)
        return bytes(body)


def _text(body: bytes, charset: str | None) -> str:
    try:
        return body.decode(charset) if charset else decode(body)
    except (LookupError, UnicodeError):
        return decode(body)
