"""The index of terms answers as a search through everything would."""

from hypothesis import given
from hypothesis import strategies as st

from denominator.shapes.moved_goalposts._holders import Holders

TERMS = st.frozensets(st.sampled_from("abcdef"))


@given(st.lists(TERMS), TERMS, st.data())
def test_holders_of_enough_terms_are_all_found(items, terms, data):
    count = data.draw(st.integers(0, len(terms)))
    found = Holders(items, iter).of_at_least(count, terms)
    assert set(found) == {each for each in items if len(each & terms) >= count}
