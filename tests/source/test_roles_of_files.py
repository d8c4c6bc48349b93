def test_sample_data_may_be_broken_on_purpose(project):
    outcome = project.begin().write({"linter/testdata/broken.py": "def save(:\n"}).judge()
    assert outcome.code == 0
    assert outcome.report["coverage"]["unjudged"] == [{"path": "linter/testdata/broken.py", "reason": "sample data"}]


def test_a_helper_that_only_shares_a_name_is_no_copy(project):
    grammar = "def members(body):\n    return [child for child in body.named_children if child.type != 'comment']\n"
    helper = "def members(outcome):\n    return sorted(map(str.strip, outcome.stdout.splitlines()))\n"
    test = "\n\ndef test_lists(listing):\n    assert members(listing) == ['a']\n"
    assert project.begin({"grammar.py": grammar}).write({"tests/test_sets.py": helper + test}).judge().code == 0


def test_validating_against_a_schema_is_an_assertion(project):
    test = "import jsonschema\n\n\ndef test_fits(config, schema):\n    jsonschema.validate(config, schema)\n"
    assert project.begin().write({"tests/test_config.py": test}).judge("--strict").code == 0
