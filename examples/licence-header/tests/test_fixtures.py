from denominator.testing import fixture_tests, judge_files

test_fixtures = fixture_tests("licence-header")


def test_a_new_file_needs_the_header():
    contract = {"licence-header": {"files": "*.py", "text": "MIT"}}
    [check] = judge_files({"new.py": "x = 1"}, {"old.py": ""}, contract=contract, select=["licence-header"])
    assert check.status == "fail"
