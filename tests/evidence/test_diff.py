import random
from unittest import mock

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from denominator import limits
from denominator.errors import Unavailable
from denominator.evidence import diff
from denominator.evidence.history import Change, ChangeKind
from denominator.evidence.trees import MemoryTree

LINES = st.lists(st.sampled_from([b"a\n", b"b\n", b"ba\n", b"\n"]), max_size=25)


def common_length(old, new):
    row = [0] * (len(new) + 1)
    for line in old:
        above, row = row, [0]
        for at, other in enumerate(new):
            row.append(above[at] + 1 if line == other else max(row[-1], above[at + 1]))
    return row[-1]


@settings(max_examples=500)
@given(LINES, LINES, st.integers(1, 5), st.integers(1, 5))
def test_the_count_is_minimal_whatever_the_sizes_of_its_pieces(old, new, slack, chunk):
    with mock.patch.multiple(diff, _FIRST_SLACK=slack, _CHUNK_BYTES=chunk):
        counted = diff.changed_lines(b"".join(old), b"".join(new))
    assert counted == len(old) + len(new) - 2 * common_length(old, new)


@pytest.mark.parametrize(
    ("before", "after", "count"),
    [(b"a\nb\n", b"a\r\nb", 0), (b"a\n", b"\0\1\n", 0), (b"a\nb\n", "a\nc\n".encode("utf-16"), 2)],
)
def test_only_lines_of_text_count(before, after, count):
    assert diff.changed_lines(before, after) == count


@pytest.mark.parametrize(
    ("before", "after", "renames"),
    [
        ({"a": b"1\n2\n"}, {"b": b"1\n3\n", "c": b"1\n2\n"}, {"c": "a"}),
        ({"a": b"1\n2\n"}, {"b": b"1\n3\n"}, {"b": "a"}),
        ({"a": b"1\n2\n\n\n\n"}, {"b": b"3\n4\n\n\n\n"}, {}),
        ({"a": b""}, {"b": b""}, {}),
        ({"x/a": b"1", "y/b": b"1"}, {"p/b": b"1", "q/a": b"1"}, {"p/b": "y/b", "q/a": "x/a"}),
    ],
)
def test_renames(before, after, renames):
    changes = [Change(path, ChangeKind.DELETED) for path in before] + [Change(path, ChangeKind.ADDED) for path in after]
    paired = diff.pair_renames(changes, MemoryTree(before), MemoryTree(after))
    assert {change.path: change.renamed_from for change in paired if change.renamed_from} == renames
    assert sorted(path for change in paired for path in change.paths) == sorted(before | after)


@pytest.mark.parametrize(("gone", "made"), [(300, 400), (400, 300)])
def test_a_crowd_of_edited_files_is_followed_to_new_names(gone, made):
    def text(number):
        return f"import shared\nname = {number}\nsize = {number}\n".encode()

    before = {f"old{number}": text(number) for number in range(gone)}
    after = {f"new{number}": text(number) + b"edited\n" for number in range(made)}
    changes = [Change(path, ChangeKind.DELETED) for path in before] + [Change(path, ChangeKind.ADDED) for path in after]
    paired = diff.pair_renames(changes, MemoryTree(before), MemoryTree(after))
    renames = {change.path: change.renamed_from for change in paired if change.renamed_from}
    assert renames == {f"new{number}": f"old{number}" for number in range(300)}


def budgeted(project, before, after):
    project.begin({"data.txt": before}, "budget: {lines: 10}\n").write({"data.txt": after})
    (check,) = project.judge().checks(code="scope-drift/over-budget")
    return check


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-32"])
def test_the_budget_counts_lines_in_any_encoding(project, encoding):
    assert budgeted(project, "one\n".encode(encoding), ("two\n" * 20).encode(encoding))["observed"] == 21


def test_a_few_edits_among_many_repeating_lines_are_counted(project):
    lines = random.Random(1).choices([b"0\n", b"1\n", b"2\n"], k=400_000)
    kept = [line for at, line in enumerate(lines) if at % 50_000 != 7]
    assert budgeted(project, b"".join(lines), b"".join(kept))["observed"] == 8


def test_many_shuffled_repeating_lines_are_unchecked(project, monkeypatch):
    monkeypatch.setattr(diff, "_MOST_PAIRS", 2 * 10**8)
    before, after = (b"".join(b"%d\n" % (n * step % 1000) for n in range(40_000)) for step in (1, 7))
    check = budgeted(project, before, after)
    assert check["status"] == "unchecked"
    assert "40,000 lines" in check["message"]


@pytest.mark.parametrize(
    ("before", "after", "count"),
    [
        (b"", b"a\n" * 500, 500),
        (b"a\nb\n", b"b\n" + b"c\n" * 500, 501),
        (b"a\n" * 500 + b"b\n" + b"a\n" * 500, b"a\n" * 500 + b"c\n" + b"a\n" * 500, 2),
        (b"b\n" + b"a\n" * 500 + b"b\n", b"c\n" + b"a\n" * 500 + b"c\n", None),
        (b"b\na\nb\n", b"a\n" * 500, None),
    ],
    ids=["new", "replaced", "one edit", "edits far apart", "one line many times"],
)
def test_only_the_lines_that_must_be_compared_are_limited(monkeypatch, before, after, count):
    monkeypatch.setattr(limits, "CHANGED_LINES", 100)
    monkeypatch.setattr(diff, "_CHUNK_BYTES", 16)
    if count is None:
        with pytest.raises(Unavailable, match="limit of 100"):
            diff.changed_lines(before, after)
    else:
        assert diff.changed_lines(before, after) == diff.changed_lines(after, before) == count
