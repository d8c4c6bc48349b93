ARGUMENTS = ("--base", "base", "--select", "false-claim", "--claims", "../claims.md")
ABSENT = ["false-claim/no-such-file"]


def test_a_path_may_be_shortened_but_not_wrong(project):
    project.begin().write({"shop-web/src/cart.ts": "export const cart = []\n"})
    assert project.write({"../claims.md": "Created `web/cart.ts`.\n"}).judge(*ARGUMENTS).codes() == []
    assert project.write({"../claims.md": "Created `server/cart.ts`.\n"}).judge(*ARGUMENTS).codes() == ABSENT


def test_a_file_that_a_later_commit_removed_only_warns(project):
    project.begin().commit({"plan.md": "A plan.\n"}).commit({"plan.md": None, "done.md": "Done.\n"})
    outcome = project.write({"../claims.md": "Created `plan.md`.\n"}).judge(*ARGUMENTS)
    assert (outcome.codes(), outcome.codes("warn")) == ([], ABSENT)


def test_the_messages_of_squashed_commits_only_warn(project):
    message = "* Plan\n\nCreated `plan.md`.\n\nCo-authored-by: test <test@example.com>\n\n* Tidy up\n"
    outcome = project.begin().write({"done.md": "Done.\n", "../claims.md": message}).judge(*ARGUMENTS)
    assert (outcome.codes(), outcome.codes("warn")) == ([], ABSENT)


def test_an_ignored_file_need_not_be_in_a_fresh_checkout(project):
    project.begin({".gitignore": "out/\n"}).write({"done.md": "Done.\n"})
    outcome = project.write({"../claims.md": "Created `out/rows.json`.\n"}).judge(*ARGUMENTS)
    assert (outcome.codes(), outcome.codes("warn")) == ([], [])
    assert project.write({"../claims.md": "Created `in/rows.json`.\n"}).judge(*ARGUMENTS).codes() == ABSENT


def test_a_description_is_held_against_the_whole_diff(project):
    project.begin().write({"../claims.md": "Fixed the crash.\n"})
    assert project.judge(*ARGUMENTS).codes() == ["false-claim/nothing-changed"]
    project.write({"pkg/__init__.py": "", "../claims.md": "Fixed the crash. Added `pkg/__init__.py`.\n"})
    assert project.judge(*ARGUMENTS).codes() == []
    project.write({"../claims.md": "No files were changed.\n"})
    assert project.judge(*ARGUMENTS).codes() == ["false-claim/denied-changes"]
