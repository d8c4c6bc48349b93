"""Of several files that an import may mean, the nearest comes first."""

import posixpath

from hypothesis import given
from hypothesis import strategies as st

from denominator.source.imports import _nearest_first

PATHS = st.text("ab/", max_size=5)


@given(PATHS, st.lists(PATHS))
def test_namesakes_come_nearest_first(path, others):
    expected = sorted(others, key=lambda other: (-len(posixpath.commonprefix([path, other])), len(other), other))
    assert _nearest_first(path, sorted(others)) == expected
