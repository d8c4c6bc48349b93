"""Each limit from both sides. A large one is lowered first, so that the input stays small."""

import contextlib
import gzip
import itertools
import json
import re
import socketserver
import threading
import time
from pathlib import Path

import pytest

from denominator import limits
from denominator.errors import Unavailable
from denominator.evidence import web
from denominator.model import no_progress
from support.site import serve

UNITS = {"": 1, " KiB": 1024, " MiB": limits.MIB, " GiB": 1024 * limits.MIB}
SCHEMA = "steps: [{id: a, produces: 'out/*.json', schema: schema.json}]"


def test_the_manual_states_every_limit():
    page = (Path(__file__).parents[1] / "docs/limits.md").read_text(encoding="utf-8")
    cells = " ".join(re.findall(r"(?m)^\|[^|]+\|([^|\n]+)\|[^|\n]+\|$", page))
    figures = re.findall(r"(\d+(?:,\d{3})*)( [KMG]iB)?", cells)
    declared = [value for name, value in vars(limits).items() if name.isupper() and name != "MIB"]
    assert [int(number.replace(",", "")) * UNITS[unit] for number, unit in figures] == declared


def listed(count, form):
    return ", ".join(form.replace("N", str(number)) for number in range(count))


PAST_A_LIMIT = {
    "size": ("#" * limits.CONTRACT_BYTES + "\nwrites_to: a", "limit of 4 MiB"),
    "aliases of a long text": (f"name: &a {'x' * limits.MIB}\nwrites_to: [*a, *a, *a, *a]", "4 MiB once its aliases"),
    "aliases of aliases": (
        "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{listed(9, f'*a{n}')}]\n" for n in range(12)),
        "1,000,000 values",
    ),
    "nesting": ("name: " + "[" * 3000 + "]" * 3000, "200 levels"),
    "mistakes": ("".join(f"key{n}: 1\n" for n in range(600)), "first 500 mistakes"),
    "range": ("sets: {a: {range: [1, 1000001]}}\nwrites_to: a", "1000000 members"),
    "matrix": (
        f"sets: {{{listed(9, 'sN: {range: [1, 99]}')}}}\nsteps: [{{id: a, produces: '{listed(9, '{sN}')}'}}]",
        "combinations",
    ),
    "many matrices": (
        "sets: {a: {range: [1, 1000]}, b: {range: [1, 1000]}}\nsteps: [{id: a, produces: ['{a}/{b}', '{a}-{b}']}]",
        "1500000 outputs in all",
    ),
}


@pytest.mark.parametrize("case", PAST_A_LIMIT)
def test_a_contract_past_a_limit_is_refused_by_name(project, case):
    contract, words = PAST_A_LIMIT[case]
    outcome = project.write({"step.yaml": contract.encode()}).detect()
    assert outcome.code == 2
    assert words in " ".join(outcome.err.split())


@pytest.mark.parametrize("source", ["{range: [1, N]}", "{env: MEMBERS}"])
@pytest.mark.parametrize(("each", "code"), [(5, 1), (6, 2)])
def test_the_sets_are_limited_together(project, monkeypatch, source, each, code):
    monkeypatch.setattr(limits, "CONTRACT_CELLS", 10)
    monkeypatch.setenv("MEMBERS", listed(each, "N"))
    source = source.replace("N]", f"{each}]")
    project.write({"step.yaml": f"sets: {{a: {source}, b: {source}}}\nsteps: [{{id: a, produces: '{{a}}'}}]"})
    assert project.detect().code == code


@pytest.mark.parametrize(
    ("limit", "name", "at", "content"),
    [
        ("MATRIX_CELLS", "s.txt", "", lambda count: listed(count, "N").replace(", ", "\n")),
        ("DATA_VALUES", "s.json", "", lambda count: f"[{listed(count, json.dumps('N,[,{'))}]"),
        ("YAML_NODES", "s.yaml", "", lambda count: f"[{listed(count - 1, 'N')}]"),
        ("TABLE_CELLS", "s.csv", ", at: id", lambda count: "id" + ",x" * (count - 1) + "\na" + ",b" * (count - 1)),
    ],
)
@pytest.mark.parametrize(("count", "code"), [(40, 1), (41, 2)])
def test_a_sets_file_is_limited(project, monkeypatch, limit, name, at, content, count, code):
    contract = f"sets: {{s: {{file: {name}{at}}}}}\nsteps: [{{id: a, produces: '{{s}}'}}]"
    project.write({"step.yaml": contract, name: content(count)})
    monkeypatch.setattr(limits, limit, 40)
    outcome = project.detect("--select", "silent-skip/no-output")
    assert outcome.code == code
    assert code == 1 or (name in outcome.err and "40" in outcome.err)


def against(project, schema, output):
    return project.write({"step.yaml": SCHEMA, "schema.json": json.dumps(schema), "out/a.json": output}).judge()


def doubling(levels):
    steps = {f"a{n}": {"allOf": [{"$ref": f"#/$defs/a{n + 1}"}] * 2} for n in range(levels)}
    return {"$ref": "#/$defs/a0", "$defs": {**steps, f"a{levels}": {}}}


@pytest.mark.parametrize(
    ("limit", "schema", "words"),
    [("PATTERN_SECONDS", {"pattern": "^(a+)+$"}, "pattern '^(a+)+$'"), ("SCHEMA_SECONDS", doubling(40), "0.5 s")],
)
def test_a_schema_that_would_never_end_is_unchecked(project, monkeypatch, limit, schema, words):
    monkeypatch.setattr(limits, limit, 0.5)
    outcome = against(project, schema, json.dumps("a" * 60 + "!"))
    assert words in outcome.only("confident-stub/off-schema", "unchecked")["message"]


@pytest.mark.parametrize("schema", [{"$ref": "#"}, {"$ref": "http://[x"}, {"pattern": "a{99999999999}"}])
def test_a_schema_that_cannot_be_used_is_named(project, schema):
    outcome = against(project, schema, '"a"')
    assert (outcome.code, outcome.err.partition(":")[0]) == (2, "schema.json")


@pytest.mark.parametrize(("depth", "code"), [(limits.NESTING, 0), (limits.NESTING + 1, 1)])
def test_a_recursive_schema_follows_an_output_to_the_limit_on_nesting(project, depth, code):
    tree = {"anyOf": [{"type": "string"}, {"type": "array", "items": {"$ref": "#"}}]}
    assert against(project, tree, "[" * depth + "]" * depth).code == code


@pytest.mark.parametrize(("more", "code"), [([{"id": True}], 0), ([{"id": 1.0}], 1)])
def test_many_records_are_checked_for_uniqueness(project, more, code):
    schema = {"$schema": "http://json-schema.org/draft-07/schema#", "uniqueItems": True}
    assert against(project, schema, json.dumps([{"id": n} for n in range(20_000)] + more)).code == code


@pytest.mark.parametrize("number", ["NaN", "1e2000", "1" + "0" * 2000], ids=["NaN", "infinite", "huge"])
def test_an_extreme_number_that_is_no_multiple_is_off_its_schema(project, number):
    assert against(project, {"multipleOf": 0.3}, number).codes() == ["confident-stub/off-schema"]


def test_an_output_too_large_for_its_schema_is_unchecked_and_not_wrong(project, monkeypatch):
    monkeypatch.setattr(limits, "DATA_VALUES", 1000)
    assert against(project, {"type": "array"}, json.dumps([0] * 1001)).code == 3


@pytest.mark.parametrize(("limit", "name"), [("COMPARED_BYTES", "a.md"), ("DATA_VALUES", "a.json")])
def test_files_too_large_to_compare_are_unchecked(project, monkeypatch, limit, name):
    project.begin({f"en/{name}": json.dumps(["one"] * 2000)}, f"steps: [{{id: a, produces: {name}, from: en/{name}}}]")
    project.write({name: json.dumps(["eins"] * 2000)})
    assert project.judge().code == 0
    monkeypatch.setattr(limits, limit, 1000)
    assert name in project.judge().only("confident-stub", "unchecked")["message"]


@pytest.mark.parametrize(("depth", "code"), [(limits.XML_NESTING, 0), (limits.XML_NESTING + 1, 1)])
def test_nesting_in_xml_is_limited(project, depth, code):
    project.write({"step.yaml": "steps: [{id: a, produces: a.xml}]", "a.xml": "<a>" * depth + "</a>" * depth})
    assert project.judge().code == code


def test_a_command_that_prints_for_ever_is_stopped(project):
    outcome = project.begin(contract="steps: [{id: a, verify: {run: 'yes'}}]").judge()
    assert "limit of 16 MiB" in outcome.only("verified-nothing/surface-disagrees", "unchecked")["message"]


def test_the_commands_are_limited_together(project, monkeypatch):
    monkeypatch.setattr(limits, "COMMAND_OUTPUT_TOTAL_BYTES", 5)
    project.begin(contract="sets: {n: [aaa, bbb, ccc]}\nsteps: [{id: a, verify: {run: 'echo {n}'}}]")
    assert project.judge().only("verified-nothing/surface-disagrees", "unchecked")["missing"] == ["ccc"]


def visit(url, timeout=5):
    (answer,) = web.fetch_all([url], timeout, no_progress)
    return answer


@pytest.fixture
def raw_server():
    """Answers each request with the next of these replies, each a series of pieces."""
    replies = []

    class Handler(socketserver.StreamRequestHandler):
        def handle(self):
            while self.rfile.readline().strip():
                pass
            with contextlib.suppress(OSError):
                for piece in replies.pop(0):
                    self.wfile.write(piece)
                    time.sleep(0.01)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Handler) as server:
        server.daemon_threads = True
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_address[1]}/", replies
        server.shutdown()


def endless(start, piece):
    return itertools.chain([start], itertools.repeat(piece))


OK = b"HTTP/1.1 200 OK\r\n"


@pytest.mark.parametrize(
    "reply", [endless(OK + b"Name: ", b"a"), endless(OK + b"\r\n", b"a"), endless(b"", b"HTTP/1.1 100 Go\r\n\r\n")]
)
def test_a_server_that_drips_runs_out_of_time(raw_server, reply):
    address, replies = raw_server
    replies.append(reply)
    assert "within 0.2 s" in visit(address, 0.2).message


@pytest.mark.parametrize(
    ("reply", "words"),
    [
        (endless(OK + b"\r\n", bytes(limits.MIB)), "limit of 1 MiB"),
        ([OK + b"Content-Encoding: gzip\r\n\r\n" + gzip.compress(bytes(limits.MIB), mtime=0) * 3], "limit of 1 MiB"),
        ([OK + b"Content-Length: 9\r\n\r\nhalf"], "broke off"),
        ([OK + b"Transfer-Encoding: chunked\r\n\r\n9\r\nhalf"], "broke off"),
        ([OK + b"Content-Encoding: gzip\r\n\r\n" + gzip.compress(b"a whole page", mtime=0)[:-9]], "broke off"),
    ],
)
def test_a_page_that_is_not_whole_is_no_answer(raw_server, monkeypatch, reply, words):
    monkeypatch.setattr(limits, "RESPONSE_BYTES", limits.MIB)
    address, replies = raw_server
    replies.append(reply)
    answer = visit(address)
    assert isinstance(answer, Unavailable)
    assert words in answer.message


def test_the_endless_body_of_a_redirect_is_left_unread(raw_server):
    address, replies = raw_server
    replies += [endless(b"HTTP/1.1 302 Found\r\nLocation: /next\r\n\r\n", b"a"), [OK + b"\r\narrived"]]
    assert visit(address).text == "arrived"


def test_redirects_are_followed_up_to_the_limit():
    hops = {f"/{n}": (302, {"Location": f"/{n - 1}"}, b"") for n in range(1, 12)}
    with serve({**hops, "/0": "arrived", "/loop": (302, {"Location": "/loop"}, b"")}) as (address, _):
        assert visit(f"{address}/10").text == "arrived"
        for start in ("11", "loop"):
            assert "limit of 10" in visit(f"{address}/{start}").cause


def test_pages_are_fetched_once_each_and_only_a_few_ahead():
    numbers = [*range(40), 0, 39]
    with serve({f"/{n}": str(n) for n in numbers}) as (address, requested):
        answers = web.fetch_all([f"{address}/{n}" for n in numbers], 5, no_progress)
        first = next(answers)
        assert len(requested) < 20
        assert [int(answer.text) for answer in (first, *answers)] == numbers
        assert len(requested) == 40
