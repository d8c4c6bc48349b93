from unittest import mock

import pytest
from hypothesis import given
from hypothesis import strategies as st

from denominator.evidence import diff
from denominator.evidence.history import Change, ChangeKind
from denominator.evidence.trees import MemoryTree

LINES = st.lists(st.sampled_from([b"a\n", b"b\n", b"c\n", b"\n"]), max_size=25)


def common_length(old, new):
    row = [0] * (len(new) + 1)
    for line in old:
        above, row = row, [0]
        for at, other in enumerate(new):
            row.append(above[at] + 1 if line == other else max(row[-1], above[at + 1]))
    return row[-1]


@given(LINES, LINES, st.integers(1, 30))
def test_the_count_is_minimal_whatever_the_block_size(old, new, block):
    with mock.patch.object(diff, "_BLOCK_LINES", block):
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
