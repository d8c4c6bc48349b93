import re
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from denominator.model import Matrix
from denominator.render.gaps import describe_gaps, find_gaps

STORE = (("device", ("phone", "tablet", "tv")), ("locale", ("en", "de", "fr", "ja", "ko")), ("shot", tuple("12345")))
PAGES = (("locale", ("de", "fr")), ("page", ("intro", "faq", "guide/install")))


def cells(axes):
    return list(product(*(members for _, members in axes)))


def matrix(axes, is_hole):
    return Matrix(axes, tuple(cell for cell in cells(axes) if is_hole(*cell)))


def covered(gaps, axes):
    return {
        cell for gap in gaps for cell in product(*(side or all_ for side, (_, all_) in zip(gap, axes, strict=True)))
    }


@st.composite
def matrices(draw):
    """Holes as runs leave them: a few blocks, and a few single cells."""
    names = draw(st.lists(st.sampled_from(["a", "b", "c", "n"]), min_size=1, unique=True))
    axes = tuple(
        (name * 2, tuple(f"{name.strip('n')}{number}" for number in range(draw(st.integers(1, 5))))) for name in names
    )
    sides = [st.just(members) | st.sets(st.sampled_from(members), min_size=1) for _, members in axes]
    holes = {cell for block in draw(st.lists(st.tuples(*sides), max_size=3)) for cell in product(*block)}
    return Matrix(axes, tuple(sorted(holes | draw(st.sets(st.sampled_from(cells(axes)), min_size=1, max_size=6)))))


def read_back(text, axes):
    """The cells that a reader takes the words to mean. Members are unique across the axes."""
    named = set()
    for phrase in text.split("; "):
        phrase = re.sub(r"(\d+)–(\d+)", lambda span: " ".join(map(str, range(int(span[1]), int(span[2]) + 1))), phrase)
        words = set(re.findall(r"\w+", phrase))
        named |= set(product(*(words.intersection(members) or members for _, members in axes)))
    return named


@given(matrices())
def test_gaps_are_exactly_the_holes(found):
    assert covered(find_gaps(found), found.axes) == set(found.holes)


@given(matrices())
def test_the_words_name_exactly_the_holes(found):
    assert read_back(describe_gaps(found, most_gaps=999), found.axes) == set(found.holes)


@given(matrices())
def test_a_shortened_description_counts_the_holes_it_leaves_out(found):
    first, _, rest = describe_gaps(found, most_gaps=1).partition("; ")
    left_out = len(set(found.holes) - read_back(first, found.axes))
    assert rest == (f"and {left_out} more" if left_out else "")


@pytest.mark.parametrize(
    ("axes", "is_hole", "words"),
    [
        (
            STORE,
            lambda d, c, s: c in ("ja", "ko") or ((d, c) == ("tv", "de") and s > "2"),
            "all of ja and ko; tv/de 3–5",
        ),
        (STORE, lambda d, c, s: True, "every device × locale × shot"),
        (STORE, lambda d, c, s: s == "5" or d == "tv", "all of tv; all of shot 5"),
        (STORE, lambda d, c, s: d != "tv" and c == "de", "all of {phone,tablet}/de"),
        (STORE, lambda d, c, s: d == "tv" and s in "12", "tv/* 1, 2"),
        (PAGES, lambda c, p: c == "de" and p != "faq", "de: intro, guide/install"),
        (PAGES, lambda c, p: (c, p) == ("fr", "faq"), "fr/faq"),
        ((("from", ("de", "fr")), ("to", ("de", "fr"))), lambda a, b: b == "de", "all of to de"),
        ((("part", ("07", "08", "09", "10", "12", "13")),), lambda n: n != "13", "part 07–10 and 12"),
        ((("page", tuple("abcdefghijkl")),), lambda p: p != "l", "a, b, c, d, e, f, g, h and 3 more"),
    ],
)
def test_wording(axes, is_hole, words):
    assert describe_gaps(matrix(axes, is_hole)) == words


def test_a_large_ragged_matrix_is_described_briefly():
    axes = tuple((name, tuple(f"{name}{number}" for number in range(30))) for name in "abc")
    holes = tuple(cell for index, cell in enumerate(cells(axes)) if index * index % 31 > 9)
    assert len(describe_gaps(Matrix(axes, holes))) < 1500
    assert covered(find_gaps(Matrix(axes, holes)), axes) == set(holes)


@given(matrices(), st.integers(2, 4))
def test_holes_are_counted_once_in_any_order_and_where_gaps_overlap(found, most):
    repeated = Matrix(found.axes, found.holes + found.holes[::-1])
    left_out = len(set(found.holes) - covered(find_gaps(found)[:most], found.axes))
    assert describe_gaps(repeated, most).split("; ")[most:] == ([f"and {left_out} more"] if left_out else [])
