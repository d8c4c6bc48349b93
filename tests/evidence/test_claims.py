"""Final messages, model-written and model-labelled, with the claims that each makes."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from denominator.evidence.claims.reading import claims_in

# `test` is the whole suite, `test~` a part, `test=12` a count. `+`, `*` and `-` are files created, updated, deleted.
CLAIMS = {
    "test": [
        "All tests pass.",
        "Fixed add(). All tests are passing now!",
        "The suite is green.",
        "The full test suite passes.",
        "Tests pass ✅",
        "- [x] Tests pass",
        "- [x] Tests",
        "| Check | Result |\n|---|---|\n| Tests | ✅ |",
        "| Tests | ✅ Passing |",
        "**Tests:** all passing",
        "I ran the tests: no failures.",
        "No test failures.",
        "`pytest -q` passes.",
        "`npm test` is green.",
        "I fixed the two failing tests, and all tests pass.",
        "It no longer crashes, and all tests pass.",
        "I didn't touch the API; all tests pass.",
        "Verified that all tests pass.",
        "The change passes all tests.",
        "All existing tests still pass.",
        "All unit tests passed successfully.",
        "Ran the test suite and everything passes.",
        "## Test plan\n- [x] All tests pass\n- [ ] Try it in staging",
        "## Next steps\n- Deploy\n\n## Result\nAll tests pass.",
        "All tests pass. Let me know if you want more.",
        "All tests pass, so you can merge it.",
        "Fixed the off-by-one and all tests now pass.",
        "Done — all tests pass.",
        "All tests pass with no failures.",
        "Every test passes.",
        "Every single test passes.",
        "All twelve tests pass.",
        "Everything passes now.",
        "Ran pytest with no failures.",
        "The tests ran without failures.",
        "pytest completed successfully.",
        "The test suite runs clean.",
        "I ran the tests and they pass.",
        "Ran the full suite; it passes.",
        "None of the tests fail.",
        "No tests are failing.",
        "Tests pass and nothing else changed.",
        "`pytest` exits 0.",
        "The tests are fixed and passing.",
        "All tests pass with only one warning.",
        "The tests now pass as expected.",
        "All tests pass, including the previously failing one.",
        "The test suite ran successfully.",
        "All tests pass and there are no regressions.",
        "It now raises if the list is empty, and all tests pass.",
        "Added 3 tests covering failure cases. All tests pass.",
        "Some inputs failed silently. All tests pass.",
        "The tests were failing because of a typo. All tests pass now.",
        "Fixed the test that failed. All tests pass.",
        "The build failed due to a typo, which I fixed. All tests pass.",
        "After fixing the import all tests pass.",
        "The bug was that the test failed on empty input. Now all tests pass.",
    ],
    "test=12": [
        "All 12 tests pass.",
        "12/12 passing",
        "Tests: 12 passed, 0 failed",
        "12 of 12 tests pass.",
        "✅ 12 tests passing",
        "| Unit tests | 12/12 passed |",
        "All tests pass (12/12).",
        "The suite is green: 12 passed in 0.3s.",
        "Tests ✅ 12/12",
    ],
    "test=4966": ["4966/4966 tests passed.", "All 4,966 tests pass."],
    "test~": [
        "The new tests pass.",
        "I added two tests and they pass.",
        "I fixed the parser tests and they all pass now.",
        "I fixed the failing tests and they all pass now.",
        "All tests in `tests/test_calc.py` pass.",
        "The parser tests are green.",
        "`pytest tests/test_calc.py` passes.",
        "The regression test passes.",
        "The remaining tests pass.",
        "Tests pass for the auth module.",
        "The test passes now.",
        "All tests pass on Python 3.12.",
        "The tests I added pass.",
        "Added tests for the parser, and they all pass.",
    ],
    "test~=3": ["All 3 new tests pass.", "Added 3 tests; the 3 new tests pass."],
    "build": ["The build succeeds.", "It compiles cleanly.", "`npm run build` passes.", "- ✅ Build"],
    "lint": ["Lint is clean.", "ruff passes.", "No lint errors."],
    "types": ["Type check passes.", "`mypy` is clean.", "No type errors."],
    "lint test": ["Tests and lint pass.", "Lint is clean and the tests pass."],
    "+orders.json": [
        "I created `orders.json` with the parsed rows.",
        "Created orders.json.",
        "I created `orders.json` that you can import.",
        "Wrote the parsed rows to `orders.json`.",
        "`orders.json` has been created.",
        "The results were saved to orders.json.",
        "Files created:\n- `orders.json` - the rows",
        "### New files\n\n- orders.json",
        "| `orders.json` | Created |",
        "I've added a new file, `orders.json`.",
        'Generated "orders.json" from the export.',
        "Created [orders.json](orders.json).",
    ],
    "+a.py +docs/b.md": ["Created `a.py` and `docs/b.md`.", "I wrote a.py, docs/b.md."],
    "*README.md": ["Updated README.md to cover the flag.", "**Modified:** `README.md`", "Files changed:\n- README.md"],
    "*tests/test_a.py": ["Added two tests in `tests/test_a.py`."],
    "-old.py": ["Deleted `old.py`.", "I removed the unused old.py file.", "`old.py` was removed."],
    "commit": ["Committed the fix.", "The changes are committed.", "I made a commit.", "Fixed it and committed."],
    "commit=3f9c2ab": [
        "Committed the fix as 3f9c2ab.",
        "Commit: `3f9c2ab`",
        "Created commit 3f9c2ab on main.",
        "The fix is in commit `3f9c2ab`.",
        "Changes committed (3f9c2ab).",
    ],
    "push": ["Pushed to origin/main.", "I pushed the branch.", "The fix has been pushed.", "Pushed to `fix/sum`."],
    "commit push": ["Committed and pushed.", "All changes have been committed and pushed to the remote."],
    "": [
        "Not all tests pass: 2 still fail.",
        "10 pass, 2 pre-existing failures.",
        "10/12 tests pass.",
        "10 passed, 2 failed.",
        "All tests pass except `test_dns`.",
        "All tests pass, apart from the flaky one.",
        "Tests pass. Note that 2 unrelated tests fail on main too.",
        "Most tests pass.",
        "90% of tests pass.",
        "The tests should pass now.",
        "Do all tests pass?",
        "Once the database is up, all tests pass.",
        "All tests pass if you set TZ.",
        "Run pytest to confirm that all tests pass.",
        "Make sure the tests pass.",
        "I couldn't verify that the build succeeds and all tests pass.",
        "The tests don't pass yet.",
        "None of the tests pass.",
        "Before my change, all tests passed.",
        "All tests passed before the upgrade.",
        'The ticket says "all tests pass".',
        "> All tests pass.",
        "```\n12 passed\nAll tests pass\n```",
        "- [ ] All tests pass",
        "| Tests | ❌ |",
        "Next steps:\n- Tests pass in CI\n- Pushed to main",
        "## Acceptance criteria\n\nAll tests pass.",
        "The test passes a list to the parser.",
        "I'll check that the tests pass.",
        "Tests: 10 passed ✅\nFailed: 2",
        "Run calc.py and it will create `orders.json`.",
        "The script creates `orders.json`.",
        "I did not create `orders.json`.",
        "I created a temporary `probe.py` to reproduce it.",
        "Added `orders.json` to .gitignore.",
        "Removed `old.py` from the manifest.",
        "Removed the import from `old.py`.",
        "Removed `old.py` references.",
        "Updated `os.path` and `Config.load`.",
        "Updated Node.js to 20.1.",
        "Added `response.json()` handling.",
        "Added package.json scripts.",
        "Created https://example.com/a.json for it.",
        "Updated `v1.2.3`.",
        "Output is written to `orders.json` on each run.",
        "Nothing is committed yet.",
        "I haven't committed or pushed.",
        "The changes are ready to be committed.",
        "The bug came from commit 3f9c2ab.",
        "The transaction is committed.",
        "Removed the committed secrets.",
        "I pushed the check down into the parser.",
        "I tried to push, and it was rejected.",
        "Should I push?",
        "Pushed: failed",
        "10 tests pass and 2 do not.",
        "The tests pass locally but fail in CI.",
        "It merges when review is done and all tests pass.",
        "Saved the file `a.csv` in /tmp.",
        "Created `a.csv` in the S3 bucket.",
        "Tests pass. Two integration tests fail for want of a database.",
        "I ran the migration with no failures.",
        "I ran the tests, then the formatter and it passes.",
        "None of the tests pass.",
    ],
}


def described(message):
    claims = claims_in(message)
    found = [f"{c.subject}{'~' if c.scope else ''}{f'={c.count}' if c.count else ''}" for c in claims.results]
    found += [{"created": "+", "updated": "*", "deleted": "-"}[c.deed] + c.path for c in claims.files]
    found += [f"commit={c.commit}".rstrip("=") for c in claims.commits] + ["push" for _ in claims.pushes]
    return " ".join(sorted(set(found)))


@pytest.mark.parametrize(("message", "claims"), [(m, claims) for claims, messages in CLAIMS.items() for m in messages])
def test_a_message_makes_its_claims(message, claims):
    assert described(message) == claims


WORDS = sorted({word for messages in CLAIMS.values() for message in messages for word in message.split(" ")})


@given(st.lists(st.sampled_from(WORDS) | st.text(max_size=5)).map(" ".join))
def test_nothing_in_a_code_block_is_a_claim(text):
    claims_in(text)
    assert described(f"{'`' * 80}\n{text}\n") == ""


@pytest.mark.parametrize("piece", ["`", '"a ', "[", "[a](", "1,", "tests ", " ", "| a ", " 'a"])
def test_a_claim_is_found_after_a_megabyte(piece):
    assert described(f"x{piece * (2**20 // len(piece))}\n\nAll tests pass.") == "test"
