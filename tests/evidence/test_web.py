import asyncio
import base64
import gzip
import threading
import zlib
from types import SimpleNamespace

import pytest
from yarl import URL

from denominator.evidence import web
from denominator.model import no_progress
from support.site import serve


def visit(*urls, timeout=5):
    return list(web.fetch_all(urls, timeout, no_progress))


@pytest.mark.parametrize(
    ("headers", "body"),
    [
        ({"Content-Encoding": "deflate"}, zlib.compress("日本語".encode())),
        ({"Content-Encoding": "deflate"}, zlib.compress("日本語".encode(), wbits=-15)),
        ({"Content-Encoding": "deflate, X-GZIP"}, gzip.compress(zlib.compress("日本語".encode()), mtime=0)),
        ({}, gzip.compress("日本語".encode(), mtime=0)),
        ({}, '<meta charset="shift_jis">①日本語'.encode("cp932")),
        ({}, b"<meta charset=euc-jp>\xff " + "日本語".encode("euc-jp")),
        ({}, f"<!-- <meta charset=koi8-r>{' ' * 2000}--><meta charset=euc-jp>日本語".encode("euc-jp")),
        ({}, '<?xml version="1.0" encoding="euc-jp"?>日本語'.encode("euc-jp")),
        ({"Content-Type": "text/html; charset=iso-8859-1"}, "日本語".encode("utf-8-sig")),
        ({"Content-Type": "text/html; charset=euc-jp"}, "<meta charset=utf-8>日本語".encode("euc-jp")),
        ({"Content-Type": "text/html"}, '<meta charset="shift_jis">日本語'.encode("shift_jis")),
        ({}, '<meta http-equiv="Content-Type" content="text/html; charset=euc-jp">日本語'.encode("euc-jp")),
        ({"Content-Type": "text/html; charset=unheard-of"}, "日本語".encode()),
        ({"Content-Security-Policy": "a" * 20_000}, "日本語".encode()),
    ],
)
def test_a_page_reads_as_a_browser_shows_it(headers, body):
    with serve({"/": (200, headers, body)}) as (site, _):
        assert visit(site)[0].text.endswith("日本語")


def test_a_cookie_is_kept_across_redirects():
    pages = {"/": (302, {"Location": "/next", "Set-Cookie": "seen=1"}, b""), "/next": lambda sent: sent["Cookie"]}
    with serve(pages) as (site, _):
        assert visit(site)[0].text == "seen=1"


def test_a_login_follows_a_redirect_on_its_own_server_only():
    echo = {"/echo": lambda sent: sent.get("Authorization", "nobody")}
    with serve(echo) as (other, _):
        hops = {"/here": (302, {"Location": "/echo"}, b""), "/away": (302, {"Location": f"{other}/echo"}, b"")}
        with serve(echo | hops) as (site, _):
            site = site.replace("//", "//ann:p%40ss@")
            here, away = visit(f"{site}/here", f"{site}/away")
    assert (here.text, away.text) == (f"Basic {base64.b64encode(b'ann:p@ss').decode()}", "nobody")


@pytest.mark.parametrize(
    ("statuses", "pause", "outcome"),
    [
        ([429], "Fri, 01 Jan 2100 00:00:00 GMT", (429, 1)),
        ([429, 200], "Mon, 01 Jan 2001 00:00:00 GMT", (200, 2)),
        ([429, 503, 200], "0", (200, 3)),
        ([503] * 9, "0", (503, 3)),
        ([500], "0", (500, 1)),
        ([429], "3600", (429, 1)),
    ],
)
def test_a_busy_server_is_asked_again_while_there_is_time(statuses, pause, outcome):
    answers = iter(statuses)
    with serve({"/": lambda _: (next(answers), {"Retry-After": pause}, b"")}) as (site, requested):
        assert (visit(site)[0].status, len(requested)) == outcome


def test_one_slow_page_costs_only_itself_and_a_silent_server_is_given_up():
    release = threading.Event()
    pages = {f"/slow{n}": lambda _: str(release.wait()) for n in range(30)} | {f"/{n}": str(n) for n in range(20)}
    with serve(pages) as (site, requested):
        slow, *rest = visit(f"{site}/slow0", *(f"{site}/{n}" for n in range(20)), timeout=1)
        requested.clear()
        silent = visit(*(f"{site}/slow{n}" for n in range(30)), timeout=0.1)
        release.set()
    assert [page.text for page in rest] == [str(n) for n in range(20)]
    assert all("did not answer within" in each.message for each in (slow, *silent))
    assert len(requested) < 10


def test_slow_pages_side_by_side_cost_only_themselves():
    release = threading.Event()
    pages = {f"/{n}": (lambda _: str(release.wait())) if n < 8 else "up" for n in range(30)}
    with serve(pages) as (site, _):
        answers = visit(*(site + path for path in pages), timeout=1)
        release.set()
    assert [getattr(each, "text", None) for each in answers] == [None] * 8 + ["up"] * 22


def test_a_server_that_stays_busy_is_not_waited_for_on_every_page():
    pages = {f"/{n}": (503, {"Retry-After": "0"}, b"") for n in range(30)}
    with serve(pages) as (site, requested):
        assert {each.status for each in visit(*(site + path for path in pages))} == {503}
    assert len(requested) < 50


def test_a_login_follows_its_own_host_to_https():
    keeper = web._LoginKeeper()

    async def send(request):
        return request.headers.get("Authorization")

    def login_sent(url, **headers):
        return asyncio.run(keeper(SimpleNamespace(url=URL(url), headers=headers), send))

    assert login_sent("http://a.test/", Authorization="secret") == "secret"
    later = ["https://a.test/", "https://b.a.test/", "http://a.test:81/"]
    assert [login_sent(url) for url in later] == ["secret", None, None]
