import io
import json
from collections import Counter
from xml.sax.saxutils import quoteattr

import pytest
from hypothesis import given
from hypothesis import strategies as st

from denominator.errors import Unavailable
from denominator.evidence.junit import Verdict, read_cases
from support.samples import sample

ONE = '<?xml version="1.0" encoding="utf-8"?>\r\n<testsuite><testcase name="é"/></testsuite>'


def read(data):
    return read_cases("junit.xml", io.BytesIO(data))


def test_every_sample_gives_its_figures():
    for name, figures in json.loads(sample("expected.json").read_text())["junit"].items():
        if not figures["valid"]:
            with pytest.raises(Unavailable):
                read(sample(name).read_bytes())
            continue
        found = Counter(case.verdict for case in read(sample(name).read_bytes()))
        skipped = found[Verdict.SKIPPED] + found[Verdict.XFAILED]
        counts = [found.total(), found[Verdict.FAILED], found[Verdict.ERRORED], skipped, found[Verdict.PASSED]]
        assert counts == [figures[key] for key in ("tests", "failed", "errored", "skipped", "passed")], name


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_redirected_report_reads_like_a_clean_one(encoding):
    assert [case.name for case in read(ONE.encode(encoding))] == ["é"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "is empty"),
        (ONE + ONE, "line 2"),
        ("<html/>", "its root is <html>"),
        ('<!DOCTYPE a [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]><testsuite name="&b;"/>', "entities"),
        ("<testsuite>" * 500, "nested"),
    ],
    ids=["empty", "concatenated", "foreign", "entities", "deep"],
)
def test_a_bad_report_is_refused_with_its_cause(text, cause):
    with pytest.raises(Unavailable, match=cause):
        read(text.encode())


@given(st.lists(st.text("ab<>&\"' é")), st.data())
def test_names_survive_and_no_torn_report_is_read(names, data):
    whole = f"<testsuite>{''.join(f'<testcase name={quoteattr(name)}/>' for name in names)}</testsuite>".encode()
    assert [case.name for case in read(whole)] == names
    with pytest.raises(Unavailable):
        read(whole[: data.draw(st.integers(0, len(whole) - 1))])


@pytest.mark.parametrize(("result", "verdict"), [("skipped", Verdict.SKIPPED), ("completed", Verdict.PASSED)])
def test_a_result_attribute_can_skip_a_case(result, verdict):
    report = f'<testsuite><testcase name="a" status="run" result="{result}"/></testsuite>'
    assert [case.verdict for case in read(report.encode())] == [verdict]
