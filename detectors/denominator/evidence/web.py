"""Fetches addresses as a visitor would, a few at a time, within limits on time, size and redirects."""

from __future__ import annotations

import asyncio
import contextlib
import itertools
import threading
import time
import zlib
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from email.utils import mktime_tz, parsedate_tz
from urllib.parse import urlsplit

import aiohttp

from denominator import __version__, limits
from denominator.errors import Unavailable
from denominator.evidence.formats.text import is_binary
from denominator.evidence.page_text import GZIP_START, PACKINGS, text_of, unpacked
from denominator.evidence.probes import Response
from denominator.model import Progress

# Few enough for a development server's listen queue.
_WORKERS = 4
_PAGES_AHEAD = 2 * _WORKERS
_HEADERS = {"User-Agent": f"denominator/{__version__}", "Accept-Encoding": "identity", "Cache-Control": "no-cache"}
_NOT_PACKED = ("", "identity", "none", "utf-8")
_BUSY = (429, 503)
_PAUSES_WHEN_BUSY = (0.5, 2.0)
_LONGEST_HEADER = 65536
_POLL_SECONDS = 0.1
_REACHABLE = "Make sure that the address can be reached from here."


def fetch_all(urls: Sequence[str], timeout: float, progress: Progress) -> Iterator[Response | Unavailable]:
    """Only a few pages are held at a time, since a whole site may not fit in memory."""
    visitor, uses_left = _Visitor(urls, timeout), Counter(urls)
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
        visitor.stop.set()
        pool.shutdown(wait=False, cancel_futures=True)


class _Visitor:
    """Each visit has its own cookies, and `timeout` for all its redirects and tries."""

    def __init__(self, urls: Sequence[str], timeout: float) -> None:
        self.stop = threading.Event()
        self._timeout = timeout
        self._timeouts_in_a_row: Counter[str] = Counter()
        self._busy_in_a_row: Counter[str] = Counter()
        # For each host, the page most likely to answer: the latest that did, or else the last.
        self._likeliest = {_host(url): url for url in urls}
        self._silent: set[str] = set()
        self._asking = threading.Lock()

    def visit(self, url: str) -> Response | Unavailable:
        host = _host(url)
        # Waiting again for each of a thousand pages would take days.
        if self._is_silent(host):
            message = f"{host} did not answer within {self._timeout:g} s, page after page, so the rest were not tried"
            return Unavailable(message, _REACHABLE)
        try:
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
        self._timeouts_in_a_row[host], self._likeliest[host] = 0, url
        is_busy = isinstance(answer, Response) and answer.status in _BUSY
        self._busy_in_a_row[host] = self._busy_in_a_row[host] + 1 if is_busy else 0
        return answer

    def _is_silent(self, host: str) -> bool:
        """Tells a few slow pages from a server that has stopped."""
        with self._asking:
            if self._timeouts_in_a_row[host] >= limits.TIMEOUTS_IN_A_ROW:
                self._silent.add(host)
            if host not in self._silent and self._timeouts_in_a_row[host] >= _WORKERS:
                try:
                    asyncio.run(self._get(self._likeliest[host], host))
                except (aiohttp.ClientError, OSError, ValueError, zlib.error):
                    self._silent.add(host)
            return host in self._silent

    def _end_when_stopped(self, limit: asyncio.Timeout) -> None:
        """Python waits for this thread as it exits, so an interrupted run must not sit out the timeout."""
        if self.stop.is_set():
            with contextlib.suppress(RuntimeError):
                limit.reschedule(0)
        else:
            asyncio.get_running_loop().call_later(_POLL_SECONDS, self._end_when_stopped, limit)

    async def _get(self, url: str, host: str) -> Response | Unavailable:
        session = aiohttp.ClientSession(
            headers=_HEADERS,
            cookie_jar=aiohttp.CookieJar(unsafe=True),  # keeps those of a host that is named by its IP address
            timeout=aiohttp.ClientTimeout(),
            auto_decompress=False,
            trust_env=True,
            max_field_size=_LONGEST_HEADER,
            middlewares=[_LoginKeeper()],
        )
        pauses = iter(_PAUSES_WHEN_BUSY if self._busy_in_a_row[host] < _WORKERS else ())
        async with session, asyncio.timeout(self._timeout) as limit:
            self._end_when_stopped(limit)
            while True:
                async with session.get(url, max_redirects=limits.REDIRECTS + 1) as reply:
                    if 200 <= reply.status < 300:
                        return await _page(reply, host)
                asked, pause = reply.headers.get("Retry-After", ""), next(pauses, None)
                if reply.status not in _BUSY or pause is None:
                    return Response(reply.status)
                pause = _pause_asked(asked, pause)
                if pause > limits.RETRY_AFTER_SECONDS or asyncio.get_running_loop().time() + pause >= (
                    limit.when() or 0
                ):
                    return Response(reply.status)
                await asyncio.sleep(pause)


class _LoginKeeper:
    """aiohttp keeps a login within one origin. This keeps it when the same host moves from http to https."""

    def __init__(self) -> None:
        self._logins: dict[str | None, str] = {}

    async def __call__(self, request: aiohttp.ClientRequest, send: aiohttp.ClientHandlerType) -> aiohttp.ClientResponse:
        url = request.url
        if url.scheme == "http" and "Authorization" in request.headers:
            self._logins[url.host] = request.headers["Authorization"]
        elif url.scheme == "https" and url.host in self._logins:
            request.headers.setdefault("Authorization", self._logins[url.host])
        return await send(request)


def _host(url: str) -> str:
    with contextlib.suppress(ValueError):
        return urlsplit(url).netloc.rpartition("@")[2]
    return url.rpartition("@")[2]


def _pause_asked(retry_after: str, usual: float) -> float:
    """The header holds seconds or a date."""
    if retry_after.isdecimal():
        return float(retry_after)
    with contextlib.suppress(ValueError, OverflowError):
        if date := parsedate_tz(retry_after):
            return max(usual, mktime_tz(date) - time.time())
    return usual


async def _page(reply: aiohttp.ClientResponse, host: str) -> Response | Unavailable:
    sent = bytearray()
    async for chunk in reply.content.iter_any():
        sent += chunk
        if len(sent) > limits.RESPONSE_BYTES:
            break
    moved = str(reply.url) if reply.history else ""
    # Object stores send what was uploaded, compressed or not, whatever the request asked for.
    named = ",".join(reply.headers.getall("Content-Encoding", ())).lower().split(",")
    packings = [name for name in map(str.strip, named) if name not in _NOT_PACKED]
    if unknown := [name for name in packings if name not in PACKINGS]:
        return Response(reply.status, redirected_to=moved, unread=f"it is encoded as `{unknown[0]}`")
    body = unpacked(bytes(sent), packings)
    if len(body) > limits.RESPONSE_BYTES:
        return Unavailable(f"{host} sent more than the limit of {limits.RESPONSE_BYTES // limits.MIB} MiB")
    # A file such as sitemap.xml.gz, or a page that was compressed twice.
    if body.startswith(GZIP_START) and len(inner := unpacked(body, ["gzip"])) <= limits.RESPONSE_BYTES:
        body = inner
    is_opaque = body.startswith((GZIP_START, b"%PDF-")) or (
        is_binary(body) and not reply.content_type.startswith("text/")
    )
    unread = "it is not text" if is_opaque else ""
    return Response(reply.status, text_of(body, reply.charset), redirected_to=moved, unread=unread)
