"""Redirects that end somewhere other than the page that was asked for."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Collection, Mapping
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from denominator.api import Response, Verify

# /users/sign_in, /wp-login.php, /oauth2/authorize, //sso.example.org
_SIGN_IN = r"(?i)/(?:wp-)?(?:(?:log|sign)[-_]?(?:in|on)|sso|auth|authorize|authenticate)(?:[/.;]|$)"
_PASSWORD_FIELD = r"(?i)<input\s[^<>]{0,500}?type\s*=\s*[\"']?password"


class Detour(NamedTuple):
    """`place` is `address` without its login and query, so it is safe to show."""

    address: str
    place: str
    is_named_sign_in: bool
    asks_for_password: bool


def detour_of(url: str, answer: Response) -> Detour | None:
    """None if the visit ended on the page itself, perhaps under another host, prefix or suffix."""
    if not answer.redirected_to:
        return None
    asked, reached = _path(url), _path(answer.redirected_to)
    place = _place(answer.redirected_to)
    is_named = bool(re.search(_SIGN_IN, place)) and not re.search(_SIGN_IN, _place(url))
    if reached == asked or (asked and reached.endswith(asked)):
        return None
    return Detour(answer.redirected_to, place, is_named, bool(re.search(_PASSWORD_FIELD, answer.text)))


def diverted(entry: Verify, urls: Collection[str], detours: Mapping[str, Detour]) -> dict[str, str]:
    """Why each of these addresses was not seen, although it answered with success."""
    pages_at: defaultdict[str, set[str]] = defaultdict(set)
    for url, detour in detours.items():
        pages_at[detour.place].add(url)
    # A site that has retired its pages may say so with `contains`.
    all_meet = len(urls) == len(detours) > 1 and len({each.address for each in detours.values()}) == 1
    reasons = {}
    for url, detour in detours.items():
        if len(pages_at[detour.place]) > 1:
            is_barred = detour.is_named_sign_in or detour.asks_for_password
        elif len(urls) > 1:
            is_barred = detour.is_named_sign_in and (detour.asks_for_password or not entry.contains)
        else:
            # An application's front door may well be its sign-in page.
            is_barred = detour.is_named_sign_in and not entry.contains and bool(entry.lacks or _path(url))
        if is_barred:
            reasons[url] = f"{url} redirects to the sign-in page {detour.place}"
        elif all_meet and not entry.contains:
            reasons[url] = f"{url} redirects to {detour.place}, as all the other pages do"
    return reasons


def _place(url: str) -> str:
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"


def _path(url: str) -> str:
    return re.sub(r"(?:/index)?\.\w+$|/+$", "", unquote(urlsplit(url).path).lower())
