"""GitHub's API. The token goes to the address in GITHUB_API_URL and nowhere else."""

from __future__ import annotations

import contextlib
import http.client
import json
import urllib.request
from collections.abc import Iterator, Mapping
from typing import Any
from urllib.parse import urljoin, urlsplit

from denominator import __version__, limits
from denominator.errors import Unavailable
from denominator.evidence.formats import value_at
from denominator.evidence.secrets import quote
from denominator.patterns import regex

_SECONDS = 30
_MOST_PAGES = 100
_NEXT_PAGE = regex(r'<([^>]+)>;\s*rel="next"')
_TOKEN = regex(r"[!-~]*")
_REDIRECTS = (301, 302, 307, 308)
_PASSING_FAULTS = (500, 502, 503, 504)
_TRY_AGAIN = "Run the job again later."
_HEADERS = {
    "Accept": "application/vnd.github+json",
    "Content-Type": "application/json",
    "User-Agent": f"denominator/{__version__}",
}


class ApiError(Unavailable):
    """A request that failed. It has a `remedy` unless the token's permissions may be the cause."""

    def __init__(self, message: str, remedy: str = "", status: int | None = None) -> None:
        super().__init__(message, remedy)
        self.status = status


class GitHubApi:
    """Every method raises `ApiError`."""

    def __init__(self, environ: Mapping[str, str], token: str) -> None:
        self._root = environ.get("GITHUB_API_URL", "").rstrip("/")
        self._token = token
        # urllib's own handler of redirects would take the token along to any host.
        self._opener = urllib.request.OpenerDirector()
        for handler in (urllib.request.ProxyHandler(), urllib.request.HTTPHandler(), urllib.request.HTTPSHandler()):
            self._opener.add_handler(handler)

    def call(self, method: str, path: str, payload: object = None) -> Any:
        return self._request(method, self._root + path, payload, may_repeat=method != "POST")[0]

    def each(self, path: str) -> Iterator[Any]:
        """The items of every page of a list."""
        url = f"{self._root}{path}?per_page=100"
        for _ in range(_MOST_PAGES):
            items, links = self._request("GET", url, None, may_repeat=True)
            if not isinstance(items, list):
                raise ApiError("GitHub's answer is not a list", _TRY_AGAIN)
            yield from items
            if not (following := _NEXT_PAGE.search(links)):
                return
            url = urljoin(url, following[1])
        raise ApiError(f"the list has more than {_MOST_PAGES} pages", "Open a new pull request.")

    def query(self, query: str, **variables: object) -> Any:
        """The data of a GraphQL query. GitHub Enterprise Server has it beside `/api/v3`."""
        url = f"{self._root.removesuffix('/v3')}/graphql"
        answer, _ = self._request("POST", url, {"query": query, "variables": variables}, may_repeat=True)
        if error := value_at(answer, "errors", 0):
            remedy = _TRY_AGAIN if value_at(error, "type") == "RATE_LIMITED" else ""
            raise ApiError(f"GitHub answered: {self._quoted(value_at(error, 'message'))}", remedy)
        return value_at(answer, "data")

    def _request(self, method: str, url: str, payload: object, *, may_repeat: bool) -> tuple[Any, str]:
        """The answer, and its `Link` header."""
        for _ in range(limits.REDIRECTS + 1):
            status, headers, body = self._send(method, url, payload)
            if status in _PASSING_FAULTS and may_repeat:
                status, headers, body = self._send(method, url, payload)
            if status in _REDIRECTS:
                url = urljoin(url, headers.get("Location", ""))
            elif status >= 300:
                raise self._refusal(status, headers, body)
            else:
                try:
                    return json.loads(body or "null"), headers.get("Link", "")
                except (ValueError, RecursionError):
                    raise ApiError("GitHub's answer is not JSON", _TRY_AGAIN) from None
        raise ApiError(f"GitHub redirected more than {limits.REDIRECTS} times", _TRY_AGAIN)

    def _send(self, method: str, url: str, payload: object) -> tuple[int, http.client.HTTPMessage, bytes]:
        if not self._root.startswith(("https://", "http://")):
            raise ApiError("GITHUB_API_URL holds no address", "Set it in the job's `env`.")
        if not _TOKEN.fullmatch(self._token):
            raise ApiError(
                "the input `token` contains characters that are not valid in a token", "Pass the token alone."
            )
        headers = _HEADERS | ({"Authorization": f"Bearer {self._token}"} if self._token else {})
        data = None if payload is None else json.dumps(payload).encode()
        try:
            if urlsplit(url)[:2] != urlsplit(self._root)[:2]:
                raise ApiError("GitHub's answer leads to another host, which was not asked", "Check GITHUB_API_URL.")
            request = urllib.request.Request(url, data, headers, method=method)
            with self._opener.open(request, timeout=_SECONDS) as response:
                return response.status, response.headers, response.read(limits.RESPONSE_BYTES)
        except (OSError, ValueError, http.client.HTTPException) as error:
            cause = self._quoted(getattr(error, "reason", error))
            raise ApiError(f"GitHub's API did not answer: {cause}", _TRY_AGAIN) from None

    def _refusal(self, status: int, headers: http.client.HTTPMessage, body: bytes) -> ApiError:
        words = ""
        with contextlib.suppress(ValueError, RecursionError):
            words = self._quoted(value_at(json.loads(body), "message") or "")
        is_spent = headers.get("X-RateLimit-Remaining") == "0" or "Retry-After" in headers
        if status == 429 or (status == 403 and (is_spent or "rate limit" in words.lower())):
            return ApiError(f"GitHub's rate limit was reached ({status})", _TRY_AGAIN, status)
        return ApiError(f"GitHub answered {status} {words}".strip(), _TRY_AGAIN if status >= 500 else "", status)

    def _quoted(self, words: object) -> str:
        return quote(str(words).replace(self._token, "***") if self._token else str(words), 200).rstrip(".")
