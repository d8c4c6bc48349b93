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
