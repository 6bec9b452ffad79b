def test_reverting_a_first_bump_declines_it(project):
    project.with_images("ci_cpu")
    project.pinbot("bump")
    project.merge()
    project.git("revert", "--no-edit", "HEAD")

    assert project.pinbot("plan", "--json").images["ci_cpu"]["action"] == "declined"
    assert project.pinbot("plan", "--json", "--retry").images["ci_cpu"]["action"] == "build"
