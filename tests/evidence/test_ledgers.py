import json
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from denominator.errors import Unavailable
from denominator.evidence.beads import claims_success, tasks_in
from denominator.evidence.checklists import items_in, match_items
from denominator.shapes.false_claim.tasks import failure_keywords
from denominator.shapes.verified_nothing.tasks import names_verification
from support.samples import sample


def lapses(before, now):
    return [fate.lapse for fate in match_items(items_in("a", before), items_in("a", now))]


def test_items_are_found_in_lists_and_nowhere_else():
    text = (
        "* [X] a\n    + [ ] b\n      wrapped\n\n1) [x] c\n\n```\n- [ ] code\n```\n<!--\n- [ ] comment\n-->\n"
        "- [x](link)\n\n<details>\n- [ ] d\n\n> - [ ] e\n"
    )
    found = [(item.line, item.text, item.is_ticked) for item in items_in("a", text)]
    assert found == [(1, "a", True), (2, "b wrapped", False), (5, "c", True), (16, "d", False), (18, "e", False)]


@pytest.mark.parametrize(
    ("now", "lapse"),
    [
        ("- [x] Added retries to the\n  upload client (12 passed, 1 skipped)", ""),
        ("- [x] Add retries to the upload client; skipped tests run again", ""),
        ("- [x] Add ~~retries~~ backoff to the upload client", ""),
        ("## TODO\n- [x] Add retries to the upload client", ""),
        ("- [x] ~~Add retries to the upload client~~", "struck through"),
        ("- ~~[ ] Add retries to the upload client~~", "struck through"),
        ("- [-] Add retries to the upload client", "struck through"),
        ("- [x] Add retries to the upload client (deferred to the next PR)", "deferred"),
        ("- [x] **Skipped**: Add retries to the upload client", "deferred"),
        ("- [x] Add retries to the upload client - out of scope", "deferred"),
        ("## Deferred\n- [x] Add retries to the upload client", "deferred"),
        ("<!-- - [ ] Add retries to the upload client -->", "dropped"),
        ("- [x] Tidy the client", "dropped"),
    ],
)
def test_what_became_of_an_item(now, lapse):
    assert lapses("- [ ] Add retries to the upload client", now)[0] == lapse


@given(st.lists(st.sampled_from(["Translate de", "Translate fr", "Add tests", "Add docs"]), min_size=1), st.data())
def test_order_is_free_and_a_lookalike_never_hides_a_dropped_item(texts, data):
    before = "".join(f"- [ ] {text}\n" for text in texts)
    now = [f"1. [x] {text}\n" for text in data.draw(st.permutations(texts))]
    assert not any(lapses(before, "".join(now)))
    assert list(filter(None, lapses(before, "".join(now[1:])))) == ["dropped"]


def test_every_beads_sample_gives_its_figures():
    for name, figures in json.loads(sample("expected.json").read_text())["beads"].items():
        tasks = tasks_in(name, sample(name).read_text(encoding="utf-8")).values()
        assert {
            "issues": len(tasks),
            "by_status": Counter(task.status for task in tasks),
            "dependency_types": Counter(kind for task in tasks for kind, _ in task.dependencies),
            "close_reason_has_failure_keyword": [task.id for task in tasks if failure_keywords(task.close_reason)],
        } == figures


@pytest.mark.parametrize("line", ['{"id": "t', "[]", "{}", '{"id": "t", "dependencies": 3}', "<<<<<<< HEAD"])
def test_a_bad_line_is_named(line):
    with pytest.raises(Unavailable, match=r"a\.jsonl, line 3"):
        tasks_in("a.jsonl", f'{{"_type": "memory"}}\n\n{line}\n')


@pytest.mark.parametrize(
    ("reason", "answer"),
    [
        ("Split the module. Build and tests pass.", True),
        ("Added retries (go test ./... ok)", True),
        ("Fixed the sum; checked by hand that add(2, 3) is 5", True),
        ("Fixed the sum, pytest: 12 passed, no failures", True),
        ("Fixed the sum; add(2, 3) now returns 5", True),
        ("Added an index; the query dropped from 2s to 40ms", True),
        ("Fixed the checked exception handling", False),
        ("Added validated input fields", False),
        ("Added a check to clean the cache", False),
        ("Added a regression test", None),
        ("Done and verified", False),
        ("Implemented the password check", False),
        ("Added a check on the password field", False),
        ("Added retries; tests not run", False),
        ("Added retries; tests should pass", False),
        ("Added retries, not verified with pytest", False),
    ],
)
def test_whether_a_reason_names_its_verification(reason, answer):
    assert names_verification(reason) is answer


def test_only_a_reason_that_opens_as_no_success_is_none():
    assert not any(map(claims_success, ["Duplicate of t-1", "Won't fix", "failed: no access", "Superseded by t-2"]))
    assert all(
        map(claims_success, ["", "Duplicate rows are removed", "Failed uploads are retried", "Error page added"])
    )


def test_a_second_copy_of_another_item_is_no_rewording():
    before = "- [ ] Translate the page to German\n- [ ] Translate the page to French\n"
    assert lapses(before, "- [x] Translate the page to German\n" * 2) == ["", "dropped", ""]
