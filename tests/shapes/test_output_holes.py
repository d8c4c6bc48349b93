def test_an_output_after_a_hole_is_still_found_as_a_file_or_a_folder(project):
    contract = "sets: {n: {range: [1, 6]}}\nsteps: [{id: a, produces: 'out/{n}'}]"
    project.write({"step.yaml": contract, "out/3": "three", "out/6/page.txt": "six"})
    assert project.judge().only("scope-drift")["missing"] == ["out/1", "out/2", "out/4", "out/5"]
