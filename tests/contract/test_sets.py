import pytest


def contract(declaration):
    return f'sets:\n  x: {declaration}\nsteps: {{id: make, produces: "out/{{x}}.txt"}}\n'


def members(outcome):
    return [path.removeprefix("out/").removesuffix(".txt") for path in outcome.only("silent-skip/no-output")["missing"]]


BASE = {
    "docs/a.md": "A\n",
    "docs/deep/b.md": "B\n",
    "docs/.hidden.md": "H\n",
    "site.yaml": "site:\n  locales: {no: Norsk, 1.10: Odd}\n",
    "rows.csv": "Report\n\nid;name\n7;seven\n8;eight\n",
    "list.txt": b"\xef\xbb\xbfone\r\n\r\ntwo\r\n",
}


@pytest.mark.parametrize(
    ("declaration", "wanted"),
    [
        ("[no, 1.10, null, 010]", ["no", "1.10", "null", "010"]),
        ("solo", ["solo"]),
        ("{range: [9, 11]}", ["9", "10", "11"]),
        ("{range: [09, 11]}", ["09", "10", "11"]),
        ('{glob: "docs/{x}.md"}', [".hidden", "a", "deep/b"]),
        ('{glob: "docs/{x}.md", except: ["deep/**", ".*"]}', ["a"]),
        ('{glob: ["docs/**/*.md", "!docs/.*"]}', ["docs/a.md", "docs/deep/b.md"]),
        ("{file: site.yaml, at: site.locales}", ["no", "1.10"]),
        ("{file: rows.csv, at: name}", ["seven", "eight"]),
        ("{file: list.txt}", ["one", "two"]),
        ("{env: MEMBERS}", ["de", "fr", "ja"]),
        ('{run: "git tag --list"}', ["base"]),
        ('{run: "ls docs/deep"}', ["b.md"]),
    ],
)
def test_members_come_from_the_base_whatever_the_run_deleted(project, monkeypatch, declaration, wanted):
    monkeypatch.setenv("MEMBERS", "de, fr\nja")
    project.begin(BASE, contract(declaration)).write(dict.fromkeys(BASE))
    assert members(project.judge()) == wanted


def test_an_attempt_freezes_the_members(project, monkeypatch):
    monkeypatch.setenv("MEMBERS", "de,fr")
    project.begin(contract=contract("{env: MEMBERS}"))
    assert "set x: 2 members" in project.detect("start").out
    monkeypatch.setenv("MEMBERS", "de")
    assert members(project.judge()) == ["de", "fr"]


def test_an_empty_set_is_unchecked_unless_it_may_be_empty(project):
    project.begin(contract=contract('{glob: "in/{x}.md"}')).write({"in/a.md": "New\n"})
    outcome = project.judge()
    assert outcome.code == 3
    assert "It has 1 member now" in outcome.only("", "unchecked")["remedy"]
    project.write({"step.yaml": contract('{glob: "in/{x}.md", may_be_empty: true}')})
    assert project.judge("--trust-edits").code == 0


def test_a_set_file_that_never_existed_fails_and_one_that_the_run_made_is_unchecked(project):
    project.begin(contract=contract("{file: list.txt}"))
    assert project.judge().code == 1
    assert project.write({"list.txt": "a\n", "out/a.txt": "A\n"}).judge().code == 3


@pytest.mark.parametrize(("declaration", "flags"), [('{run: "exit 4"}', []), ('{run: "echo a"}', ["--no-exec"])])
def test_a_command_that_gives_no_members_is_never_a_pass(project, declaration, flags):
    project.begin(contract=contract(declaration)).write({"out/a.txt": "A\n"})
    assert project.judge(*flags).code == 3


def test_paths_start_from_the_root_and_writes_beyond_it_count(project):
    project.begin({"web/step.yaml": "root: .\nwrites_to: '**'\nsteps: {id: a, produces: a.txt}\n"})
    project.write({"web/a.txt": "A\n", "api/b.txt": "B\n"})
    outcome = project.judge("--contract", "web/step.yaml")
    assert outcome.codes() == ["wrong-target/outside-writes-to"]
    assert outcome.only("wrong-target")["locations"][0]["path"] == "../api/b.txt"


def test_contracts_of_one_name_under_different_roots_stay_apart(project):
    contract = "root: .\nsteps: {id: notes, produces: NOTES.md}\n"
    project.begin({"web/step.yaml": contract, "api/step.yaml": contract}).write({"web/NOTES.md": "Done.\n"})
    both = ("--contract", "web/step.yaml", "--contract", "api/step.yaml")
    assert project.judge(*both).only("silent-skip/no-output")["contract"] == "api/step.yaml"
    assert "file=api/step.yaml" in project.detect(*both, "--format", "github").out


@pytest.mark.parametrize("is_set_at_the_start", [True, False])
@pytest.mark.parametrize(
    ("declaration", "value", "wanted"),
    [
        ('{glob: "${WHERE}/{x}.md"}', "docs/deep", ["b"]),
        ('{glob: "docs/{x}.md", except: "${WHERE}"}', "deep", [".hidden", "a"]),
        ('{file: "${WHERE}"}', "list.txt", ["one", "two"]),
    ],
)
def test_a_start_gives_a_variable_in_a_set_its_value(
    project, monkeypatch, declaration, value, wanted, is_set_at_the_start
):
    project.begin(BASE, contract(declaration))
    monkeypatch.setenv("WHERE", value if is_set_at_the_start else "")
    assert ("is not known yet" not in project.detect("start").out) == is_set_at_the_start
    monkeypatch.setenv("WHERE", "elsewhere" if is_set_at_the_start else value)
    assert members(project.judge()) == wanted
