"""What spares an image, and what stops a prune."""

from support import faults, images, logins
from support.project import INI


def on_branch(project, name, files):
    project.git("switch", "--quiet", "--create", name)
    commit = project.commit(files)
    project.git("push", "--quiet", str(project.github.bare), name)
    project.git("switch", "--quiet", "main")
    project.git("branch", "--quiet", "-D", name)
    return commit


def test_it_lists_unless_told_to_delete_and_deletes_nothing_in_doubt(project, proxy, github, adopt):
    (staged,), (unneeded, of_other_ini, of_broken_tag, pinned) = adopt(1, 4)
    project.commit({"docs/images.INI": f"[pins]\r\nold = {project.registry}/app@{of_other_ini.digest}\r\n"})
    broken = on_branch(project, "broken", {INI: f"[pins]\n<<<<<<<\napp: {project.registry}/app:{of_broken_tag.tag}\n"})

    refused = project.pinbot("prune", "--yes", code=2)
    assert f"{INI}:2 of branch broken cannot be read" in refused.err
    github.git("tag", "v1", broken)
    github.git("tag", "a-file", f"{broken}:Dockerfile")
    github.git("branch", "-D", "broken")

    github.intercept = faults.always("GET", "/pulls", faults.Reply(403))
    assert "cannot list pull requests" in project.pinbot("prune", "--yes", code=3).err
    github.intercept = None
    proxy.intercept = faults.always("GET", f"/app/manifests/{pinned.platforms[0]}", faults.busy())
    project.pinbot("prune", "--yes", code=3)
    proxy.intercept = None

    listed = project.pinbot("prune", "--production", "--json")
    assert "of tag v1 cannot be read" in listed.err
    assert [(each["store"], each["state"], set(each["digests"])) for each in listed.json["images"]] == [
        ("staging", "listed", staged.manifests),
        ("production", "listed", unneeded.manifests),
    ]
    assert [(each["reason"], each["where"]) for each in listed.json["spared"]] == [
        ("pinned", "branch main"),
        ("pinned", "branch main"),
        ("mentioned in an INI", f"{INI} of tag v1"),
    ]
    assert not proxy.writes

    assert "Deleted 1 image" in project.pinbot("prune", "app", "--yes").out
    assert staged.is_gone
    assert unneeded.is_whole


def test_what_is_pinned_or_tagged_while_it_runs_is_spared(project, proxy, github, adopt):
    _, (first, tagged, second, rolled_back, pinned) = adopt(0, 5)
    proxy.bearer = proxy.missing_is_401 = True  # so staging, which does not exist, is denied
    logins.log_in(project, proxy)
    rollback = on_branch(project, "later", {INI: project.read().replace(pinned.tag, rolled_back.tag)})
    github.git("branch", "-D", "later")
    events = {
        first.digest: lambda: images.retag(f"{tagged.host}/{tagged.path}:{tagged.tag}", "mine"),
        second.digest: lambda: github.git("branch", "pinbot/rollback-app", rollback),
    }
    proxy.after = lambda request: request.method == "DELETE" and events.get(request.path[-71:], bool)()

    project.pinbot("prune", "--production", "--yes")

    assert first.is_gone and second.is_gone
    assert tagged.is_whole and rolled_back.is_whole and pinned.is_whole


def test_an_alias_an_index_with_no_tag_and_a_followed_repository_keep_their_images(project, adopt):
    _, (unneeded, aliased, shared, pinned) = adopt(0, 4)
    images.retag(f"{project.registry}/app:{aliased.tag}", "latest")  # `pinbot alias` has not run since
    other = images.push_image(shared.host, shared.path, platform="linux/arm64")
    (entry,) = images.manifest_of(f"{project.registry}/app:{shared.tag}")["manifests"]
    wider = f"{project.registry}/app@{images.push_index(shared.host, shared.path, None, [entry, other])['digest']}"
    own = project.read()
    follower = own.replace("[pinbot]", f"theirs: {project.registry}/app:{pinned.tag}\n[pinbot]")
    project.commit({INI: f"{follower}[image theirs]\nfollow: newest\n", "wider.ini": f"[pins]\nwider: {wider}\n"})

    assert project.pinbot("prune", "--production", "--yes", "--json").json["images"] == []

    project.commit({INI: own})
    project.pinbot("prune", "--production", "--yes")
    assert unneeded.is_gone
    assert aliased.is_whole and images.parts_of(wider)
