"""Each index answers as a search through everything would."""

import posixpath

from hypothesis import given
from hypothesis import strategies as st

from denominator.shapes.moved_goalposts._holders import Holders
from denominator.source.imports import _nearest_first

PATHS = st.text("ab/", max_size=5)
TERMS = st.frozensets(st.sampled_from("abcdef"))


@given(PATHS, st.lists(PATHS))
def test_namesakes_come_nearest_first(path, others):
    expected = sorted(others, key=lambda other: (-len(posixpath.commonprefix([path, other])), len(other), other))
    assert _nearest_first(path, sorted(others)) == expected


@given(st.lists(TERMS), TERMS, st.data())
def test_holders_of_enough_terms_are_all_found(items, terms, data):
    count = data.draw(st.integers(0, len(terms)))
    found = Holders(items, iter).of_at_least(count, terms)
    assert set(found) == {each for each in items if len(each & terms) >= count}
