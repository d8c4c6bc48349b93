import itertools
import re

from hypothesis import given, settings
from hypothesis import strategies as st

from denominator.evidence.globs import CAPTURE, Glob, Globs

PATHS = [
    path
    for length in range(1, 7)
    for path in map("".join, itertools.product("ab/", repeat=length))
    if all(path.split("/"))
]
PATTERNS = st.lists(st.sampled_from(["a", "b", "ab", "/", "/", "*", "**", "**/", CAPTURE]), min_size=1, max_size=7)


def plain_regex(pattern):
    """The obvious translation, which backtracks."""

    def translate(found):
        if found["folders"]:
            return "(?:.*/)?"
        if found[0] == CAPTURE:
            return "(.+)" if found.start() == pattern.index(CAPTURE) else r"(?:\1)"
        return "[^/]*" if found[0] == "*" else ".*"

    whole = f"{pattern}**" if pattern.endswith("/") else pattern
    return re.compile(re.sub(rf"(?P<folders>(?<![^/])\*\*/)|\*+|{CAPTURE}", translate, whole))


@settings(max_examples=400)
@given(PATTERNS.map("".join))
def test_a_glob_matches_and_captures_as_the_plain_regex_does(pattern):
    glob, plain = Glob(pattern), plain_regex(pattern)
    expected = {path: found[plain.groups] for path in PATHS if (found := plain.fullmatch(path))}
    assert {path: glob.capture(path) for path in PATHS if glob.matches(path)} == expected


@given(st.lists(st.tuples(st.sampled_from(["", "!"]), PATTERNS.map("".join)).map("".join), min_size=17, max_size=20))
def test_the_last_match_decides_in_a_long_list(patterns):
    globs = Globs(["a", *patterns])
    rules = [(not each.startswith("!"), Glob(each.lstrip("!"))) for each in globs.patterns]
    for path in PATHS[::7]:
        matching = [
            wanted for wanted, glob in rules if glob.matches(path) or (glob.is_literal and path.startswith(f"{glob}/"))
        ]
        assert globs.matches(path) == (matching[-1:] == [True])


def test_many_wildcards_end_on_a_name_that_nearly_matches():
    assert not Glob("*a" * 30 + "b").matches("a" * 200)
    assert not Glob("**/a/" * 30 + "b").matches("a/" * 200 + "c")
    assert Glob("*a" * 30 + "b").matches("a" * 200 + "b")


def test_wildcards_match_a_newline():
    assert Glob(f"**/{CAPTURE}.*").capture("a\nb/c\nd.e\nf") == "c\nd"
