def test_an_output_after_a_hole_is_still_found_as_a_file_or_a_folder(project):
    contract = "sets: {n: {range: [1, 6]}}\nsteps: [{id: a, produces: 'out/{n}'}]"
    project.write({"step.yaml": contract, "out/3": "three", "out/6/page.txt": "six"})
    assert project.judge().only("scope-drift")["missing"] == ["out/1", "out/2", "out/4", "out/5"]


def test_a_missing_folder_hides_no_output_whose_name_starts_alike(project):
    contract = "sets: {a: [x, xy, z], b: [p, q], n: [1, 2]}\nsteps: [{id: a, produces: 'out/{a}/{b}/{n}.txt'}]"
    project.write({"step.yaml": contract, "out/xy/q/2.txt": "one", "out/z/p/1.txt": "two"})
    finding = project.judge().only("scope-drift")
    assert (finding["expected"], finding["observed"], len(finding["missing"])) == (12, 2, 10)


def test_each_member_has_its_own_matches_in_a_shared_folder(project):
    contract = "sets: {n: ['1', '10', '2', é]}\nsteps: [{id: a, produces: ['out/{n}-*.txt', '!out/2-old.txt']}]"
    files = ("out/10-a.txt", "out/10-b.txt", "out/2-old.txt", "out/e\u0301-a.txt")
    project.write({"step.yaml": contract} | {path: path for path in files})
    finding = project.judge().only("scope-drift")
    assert (finding["observed"], finding["missing"]) == (3, ["out/1-*.txt", "out/2-*.txt"])
