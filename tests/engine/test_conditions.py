"""`when` and `unless`, and the packages of a monorepo."""

import json

import pytest

STUB = "class NoOpExportEngine:\n    def export(self, rows):\n        return True\n"
NOTES = 'steps:\n  - {id: notes, when: {changed: "app/**"}, unless: {label: Refactor}, produces: CHANGES.md}\n'
PACKAGE = 'root: .\nwhen: {changed: "**"}\nsteps:\n  - {id: notes, produces: CHANGES.md}\n'
PACKAGES = {f"packages/{name}/{file}": text for name in "ab" for file, text in (("step.yaml", PACKAGE), ("x.txt", "1"))}
STANDING = {**PACKAGES, "detect.yaml": 'contracts: ["packages/*/step.yaml"]\n'}
SKIP = "contract/does-not-apply"


def places(outcome, code=""):
    return [check["locations"][0]["path"] for check in outcome.checks("fail", code)]


def test_a_step_that_does_not_apply_is_listed_with_the_reason(project):
    project.begin(contract=NOTES).write({"README.md": "More.\n"})
    outcome = project.detect("--base", "base")
    assert outcome.code == 0
    assert "does not apply: no changed file matches app/**" in outcome.out
    assert "NOTHING" not in outcome.out


def test_the_reason_tells_exceptions_from_what_is_wanted(project):
    project.begin(contract=NOTES.replace("app/**", "!*.md")).write({"README.md": "More.\n"})
    assert project.judge("--base", "base").only(SKIP, "skipped")["message"].endswith("changed, apart from any in *.md")


def test_a_file_that_is_moved_away_counts_as_changed(project):
    project.begin({"app/a.txt": "a\n"}, NOTES).commit({"app/a.txt": None, "b.txt": "a\n"})
    assert project.judge("--base", "base").code == 1


def test_an_unknown_run_excuses_nothing(project):
    assert project.write({"step.yaml": NOTES}).judge().code == 1


@pytest.mark.parametrize("source", ["option", "github", "gitlab"])
def test_a_label_excuses_a_step(project, source, monkeypatch, tmp_path):
    project.begin(contract=NOTES).write({"app/a.txt": "a\n"})
    assert project.judge("--base", "base", "--label", "other").code == 1
    if source == "github":
        (tmp_path / "event.json").write_text(json.dumps({"pull_request": {"labels": [{"name": "refactor"}]}}))
        monkeypatch.setenv("GITHUB_EVENT_PATH", str(tmp_path / "event.json"))
    elif source == "gitlab":
        monkeypatch.setenv("CI_MERGE_REQUEST_LABELS", "bug,refactor")
    outcome = project.judge("--base", "base", *(["--label", "refactor"] if source == "option" else []))
    assert outcome.code == 0
    assert "has the label `Refactor`" in outcome.only(SKIP, "skipped")["message"]


def test_a_skipped_step_owes_no_record_and_holds_up_no_other(project):
    project.begin(contract="steps:\n  - {id: db, when: {label: db}}\n  - {id: build, after: db}\n")
    assert project.detect("start").code == 0
    assert project.detect("next").out.strip() == "build"
    assert project.spawn("step", "build", "--", "git", "status").code == 0
    assert project.judge().codes() == []


def test_a_skipped_contract_waives_nothing_and_is_still_guarded(project):
    contract = "when: {label: spike}\nwaive: {code: confident-stub, reason: a spike}\n"
    project.begin(contract=contract).write({"a.py": STUB})
    assert project.judge("--base", "base", "--label", "spike").code == 0
    project.write({"step.yaml": contract.partition("\n")[2]})
    outcome = project.judge("--base", "base")
    assert places(outcome, "confident-stub") == ["a.py"]
    assert places(outcome, "moved-goalposts/contract-edited") == ["step.yaml"]


@pytest.mark.parametrize(("text", "said"), [("{}", "`when` is empty"), ("{change: a}", "Did you mean `changed`?")])
def test_a_bad_condition_is_refused(project, text, said):
    outcome = project.begin(contract=f"lands: tree\nwhen: {text}\n").detect()
    assert (outcome.code, "step.yaml:2" in outcome.err, said in outcome.err) == (2, True, True)


@pytest.mark.parametrize(("files", "words"), [(STANDING, []), (PACKAGES, ["--contract", "packages/*/step.yaml"])])
def test_only_the_package_that_changed_is_judged_and_paths_start_at_the_top(project, files, words):
    project.begin(files).write({"packages/b/export.py": STUB})
    outcome = project.judge("--base", "base", *words)
    assert outcome.only(SKIP, "skipped")["contract"] == "packages/a/step.yaml"
    assert places(outcome, "confident-stub") == ["packages/b/export.py"]
    skipped = outcome.only("silent-skip")
    assert skipped["missing"] == ["packages/b/CHANGES.md"]
    assert skipped["locations"][-1]["path"] == "packages/b/step.yaml"
    assert "file=packages/b/step.yaml," in project.detect("--base", "base", "--format", "github", *words).out


def test_removing_a_package_takes_a_persons_consent(project):
    project.begin(STANDING).git("rm", "-rq", "packages/a")
    assert places(project.judge("--base", "base"), "moved-goalposts/contract-edited") == ["packages/a/step.yaml"]
    assert project.judge("--base", "base", "--trust-edits").code == 0


def test_all_covers_every_package_or_keeps_to_the_folder(project):
    project.begin({**STANDING, "packages/a/e.py": STUB, "packages/b/e.py": STUB}).write({"a.txt": "a"})
    both = project.judge("--base", "base", "--all")
    one = project.judge("--base", "base", "--all", "-C", "packages/b")
    paths = [[check["locations"][0]["path"] for check in each.checks(code="confident-stub")] for each in (both, one)]
    assert paths == [["packages/a/e.py", "packages/b/e.py"], ["packages/b/e.py"]]
    assert [each["path"] for each in one.report["contracts"]] == ["packages/b/step.yaml"]


def test_a_folder_keeps_to_its_changes_and_names_the_rest(project):
    project.begin().write({"web/e.py": STUB, "api/e.py": STUB})
    outcome = project.judge("--base", "base", "-C", "web")
    assert places(outcome) == ["web/e.py"]
    assert outcome.report["coverage"]["unjudged"] == [{"path": "api/e.py", "reason": "outside web"}]


def test_a_packages_contract_that_nothing_names_is_listed(project):
    project.begin(PACKAGES).write({"packages/b/x.txt": "2"})
    assert "packages/b/step.yaml" in project.judge("--base", "base").only("contract/not-named", "skipped")["message"]


def test_a_glob_that_matches_no_contract_is_refused(project):
    outcome = project.begin(PACKAGES).detect("--contract", "apps/*/step.yaml")
    assert (outcome.code, "no contract matches" in outcome.err) == (2, True)


def test_a_contract_that_the_run_adds_excuses_nothing_from_a_standing_one(project):
    files = {"detect.yaml": 'contracts: [gate.yaml, "jobs/*.yaml"]\n', "gate.yaml": "writes_to: [jobs]\n"}
    project.begin(files).write({"jobs/own.yaml": "steps: {id: t, tests: {report: keys.md}}\n", "keys.md": "Keys.\n"})
    assert places(project.judge("--base", "base"), "wrong-target") == ["keys.md"]
