"""The quick way through whole lines reads what the standard library reads."""

import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from denominator import limits
from denominator.errors import Unavailable
from denominator.evidence.transcripts.entries import Entries

SCALARS = st.none() | st.integers(-(2**63), 2**63) | st.text() | st.sampled_from(["\ud800", float("inf")])
ENTRIES = st.dictionaries(st.text(min_size=1), SCALARS | st.lists(SCALARS), min_size=1)


@given(st.lists(st.tuples(ENTRIES, st.sampled_from([None, 2]), st.sampled_from(["\n", "\r\n", "\n\n", " "]))))
def test_entries_read_alike_in_any_layout(written):
    text = "".join(json.dumps(entry, indent=indent) + end for entry, indent, end in written)
    entries = Entries(io.BytesIO(text.encode()), "log")
    assert list(entries) == [entry for entry, _, _ in written]
    assert (entries.damaged, entries.is_torn) == ([], False)


def test_the_values_of_an_entry_are_limited_but_not_the_commas_in_its_text(monkeypatch):
    monkeypatch.setattr(limits, "DATA_VALUES", 1000)
    text, values = ({"a": each} for each in ("[]," * 300_000, [[]] * 300_000))
    assert list(Entries(io.BytesIO(json.dumps(text).encode()), "log")) == [text]
    with pytest.raises(Unavailable, match="log:2 holds an entry with more than 1,000 values"):
        list(Entries(io.BytesIO(b'{"a": 1}\n' + json.dumps(values).encode()), "log"))


def test_an_entry_is_read_up_to_the_limit_and_no_further(monkeypatch):
    monkeypatch.setattr(limits, "TRANSCRIPT_ENTRY_CHARACTERS", 300_000)
    fitting, longer = (json.dumps({"a": "x" * size}).encode() + b"\n" for size in (299_991, 300_100))
    assert len(list(Entries(io.BytesIO(fitting * 2), "log"))) == 2
    with pytest.raises(Unavailable, match="larger than the limit"):
        list(Entries(io.BytesIO(longer), "log"))


def test_a_damaged_line_among_whole_ones_keeps_its_number():
    entries = Entries(io.BytesIO(b'{"a": 1}\n{"a": 2}\n{"a": oops}\n{"a": 4}\n'), "log")
    assert ([entry["a"] for entry in entries], entries.damaged, entries.is_torn) == ([1, 2, 4], [3], False)
