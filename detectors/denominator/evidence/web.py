"""Fetches addresses as a visitor would, a few at a time, within limits on time, size and redirects."""

from __future__ import annotations

import asyncio
import contextlib
import itertools
import re
import zlib
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import aiohttp

from denominator import __version__, limits
from denominator.errors import Unavailable
from denominator.evidence.formats.text import decode
from denominator.evidence.probes import Response
from denominator.model import Progress
from denominator.patterns import regex

# Few enough for a development server's listen queue.
_WORKERS = 4
_PAGES_AHEAD = 2 * _WORKERS
_HEADERS = {"User-Agent": f"denominator/{__version__}", "Accept-Encoding": "identity", "Cache-Control": "no-cache"}
_GZIP_OR_ZLIB = zlib.MAX_WBITS + 32
_BUSY = (429, 503)
_PAUSES_WHEN_BUSY = (0.5, 2.0)
_LONGEST_HEADER = 65536
_META_CHARSET = regex(rb"<meta\s[^<>]*?charset\s*=\s*[\"']?(?!utf-16)([\w.:-]+)", re.I)  # <meta charset="shift_jis">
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


class _Visitor:
    """Each visit has its own cookies, and `timeout` for all its redirects and tries."""

    def __init__(self, timeout: float) -> None:
        self._timeout = timeout
        self._timeouts_in_a_row: Counter[str] = Counter()

    def visit(self, url: str) -> Response | Unavailable:
        host = url
        try:
            host = urlsplit(url).netloc.rpartition("@")[2]
            # Waiting again for each of a thousand pages would take days.
            if self._timeouts_in_a_row[host] >= _WORKERS:
                raise TimeoutError
            answer = asyncio.run(self._get(url, host))
        except TimeoutError:
            self._timeouts_in_a_row[host] += 1
            return Unavailable(f"{host} did not answer within {self._timeout:g} s", _REACHABLE)
        except aiohttp.TooManyRedirects as error:
            cause = f"its redirects go round in a circle, or pass the limit of {limits.REDIRECTS}"
            return Response(error.history[-1].status, cause=cause)
        except (aiohttp.ClientPayloadError, zlib.error):
            return Unavailable(f"{host} broke off its answer", _REACHABLE)
        except (aiohttp.ClientError, OSError, ValueError) as error:
            # The library's own wording may quote the address, login and all.
            cause = getattr(error, "strerror", None) or getattr(error, "message", None) or type(error).__name__
            return Unavailable(f"{host} did not answer: {cause}", _REACHABLE)
        self._timeouts_in_a_row[host] = 0
        return answer

    async def _get(self, url: str, host: str) -> Response | Unavailable:
        session = aiohttp.ClientSession(
            headers=_HEADERS,
            cookie_jar=aiohttp.CookieJar(unsafe=True),  # keeps those of a host that is named by its IP address
            timeout=aiohttp.ClientTimeout(),
            auto_decompress=False,
            trust_env=True,
            max_field_size=_LONGEST_HEADER,
        )
        pauses = iter(_PAUSES_WHEN_BUSY)
        async with session, asyncio.timeout(self._timeout) as limit:
            while True:
                async with session.get(url, max_redirects=limits.REDIRECTS + 1) as reply:
                    if 200 <= reply.status < 300:
                        return await _page(reply, host)
                asked, pause = reply.headers.get("Retry-After", ""), next(pauses, None)
                if reply.status not in _BUSY or pause is None:
                    return Response(reply.status)
                pause = float(asked) if asked.isdecimal() else pause
                if asyncio.get_running_loop().time() + pause >= (limit.when() or 0):
                    return Response(reply.status)
                await asyncio.sleep(pause)


async def _page(reply: aiohttp.ClientResponse, host: str) -> Response | Unavailable:
    body = bytearray()
    async for chunk in reply.content.iter_any():
        body += chunk
        if len(body) > limits.RESPONSE_BYTES:
            break
    # Object stores send what was uploaded, compressed or not, whatever the request asked for.
    if len(body) <= limits.RESPONSE_BYTES and reply.headers.get("Content-Encoding") in ("gzip", "deflate"):
        body = _unpacked(bytes(body))
    if len(body) > limits.RESPONSE_BYTES:
        return Unavailable(f"{host} sent more than the limit of {limits.RESPONSE_BYTES // limits.MIB} MiB")
    declared = _META_CHARSET.search(body, 0, 1024)
    if charset := reply.charset or (declared and declared[1].decode()):
        with contextlib.suppress(LookupError, ValueError):
            return Response(reply.status, body.decode(charset))
    return Response(reply.status, decode(bytes(body)))


def _unpacked(packed: bytes) -> bytearray:
    """Raises `zlib.error`. aiohttp would accept half a gzip stream, and half a page satisfies any `lacks`."""
    body = bytearray()
    while packed and len(body) <= limits.RESPONSE_BYTES:
        stream = zlib.decompressobj(_GZIP_OR_ZLIB)
        body += stream.decompress(packed, limits.RESPONSE_BYTES + 1)
        if not stream.eof and len(body) <= limits.RESPONSE_BYTES:
            raise zlib.error("the stream is cut short")
        packed = stream.unused_data.lstrip(b"\0")
    return body
