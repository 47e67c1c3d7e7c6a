from forum_bridge.bridge import Dependencies


def test_a_hosted_game_cannot_lose_its_thread(mc, ana):
    mc.send("remove thread")
    assert "That is for games on a forum" in mc.text()
    ana.send("roll 2d6")
    assert "#1 Keeler" in ana.text()


def test_one_that_an_earlier_release_ended_so_can_be_reopened(mc, ana, monkeypatch):
    with monkeypatch.context() as earlier:
        earlier.setattr(Dependencies, "hosted", False)
        mc.send("remove thread")
    ana.send("roll 2d6")
    assert "add thread http://localhost/play/" in ana.text()
    mc.send("add thread")
    ana.send("roll 2d6")
    assert "#1 Keeler" in ana.text()


def test_an_archived_games_page_can_be_turned_off(host, mc):
    public = f"/table/{host.bridge.referee.cache.heads[1].game.page}"
    mc.send(f"archive http://localhost{mc.home}", to="private")
    assert mc.client.get(public, follow_redirects=True).status_code == 200
    mc.send("set page off", to="private")
    assert mc.client.get(public, follow_redirects=True).status_code == 404
