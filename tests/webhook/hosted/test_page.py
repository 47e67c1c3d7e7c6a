"""Playing from the pages."""

import re

import pytest
from click.testing import CliRunner
from selectolax.lexbor import LexborHTMLParser

from forum_bridge.cli import main
from tests.webhook.hosted.table import STATS, Host


@pytest.fixture
def both_in(host, mc, ana, ben):
    host.roll([3, 3])
    ana.send("seize the peaches by force vs Bish")
    ana.rank("terrible harm", "control")
    host.roll([1, 2])
    ben.rank("little harm", "control")


def test_a_rivals_page_does_not_change_when_sealed_picks_come_in(host, mc, ana, ben):
    host.roll([4, 4])
    ana.send("seize the peaches by force vs Bish")
    before = ben.source()
    ana.rank("terrible harm", "control")
    assert ben.source() == before
    assert "terrible harm" in mc.text("#queue")
    assert "ben" not in mc.copied()


def test_a_page_does_not_show_how_much_others_have_written_between_its_posts():
    def ids_shown(others_write):
        mc = Host().start()
        ana = mc.invite("ana", "Keeler")
        for _ in range(5):
            ana.send("status", "private")
            for _ in range(others_write):
                mc.send("status", "private")
        assert not any(re.fullmatch(r"post-[0-9]{1,9}", each) for each in ana.values(".feed > li", "id"))
        return ana.values("a[rel=next]", "href")[0]

    assert ids_shown(0) == ids_shown(1)


def test_the_mc_approves_with_a_button_and_everyone_can_copy_the_reveal(both_in, mc, ana, ben):
    assert "Dice" not in ben.text(".result") and "is open" in ana.copied()
    mc.press("Approve")
    assert mc.text(".sent").count("approve 1") == 1
    assert "is open" not in ana.copied()
    assert ana.copied() == ben.copied()
    assert all(words in ana.copied() for words in ("3 + 3", "1 + 2", "Nobody is being waited on."))


def test_a_fight_of_three_is_played_with_buttons(host, mc, ana, ben):
    cy = mc.invite("cy", "Marie")
    for attacker in (ana, cy):
        host.roll([1, 1])
        attacker.send("seize the peaches by force vs Bish")
        attacker.rank("frighten")
    assert "Keeler vs Bish vs Marie is sealed" in ana.text("#glance")
    assert "Waiting for Keeler, Bish and Marie" in ana.copied()
    before = cy.source()
    host.roll([1, 1])
    ben.press("Roll, and strike Marie instead")
    assert "Bish strikes Marie." in ben.text("#asks") and cy.source() == before
    ben.rank("control")
    assert mc.values("#asks [type=number]") == ["4", "2"]
    assert "Bish would have Harm 2 of 6 left" in mc.text("#asks")
    mc.press("Approve", "3", "2")
    assert mc.text("#glance .level b").split() == ["6", "3", "4"]
    assert "Bish has the peaches" in cy.copied()


def test_an_mc_cannot_join_a_conflict_that_their_page_shows(mc, ana, ben):
    mc.send("join as Vega: cool 0, hard 0, hot 0, sharp 0, weird 0")
    ana.send("seize the peaches by force vs Bish")
    mc.send("seize by force vs Bish")
    assert "You have been shown" in mc.text("body") and "Vega joins this" not in ana.text("body")


def test_approve_takes_the_numbers_as_they_have_been_changed(both_in, mc):
    mc.press("Approve", "1", "0")
    assert sorted(mc.text("#glance .level b").split()) == ["5", "6"]


def test_an_amount_that_the_mc_leaves_as_it_was_is_not_called_adjusted(both_in, mc):
    mc.press("Approve", mc.values("#asks [type=number]")[0], "0")
    assert mc.copied().count("adjusted by the MC") == 1


@pytest.mark.parametrize("reason", ["", "Bish was not there"])
def test_the_mc_rejects_with_a_button(both_in, mc, ana, reason):
    mc.press("Reject", reason)
    assert "Rejected" in ana.copied() and reason in ana.copied()


def test_a_target_can_see_the_roll_first_or_yield(host, ana, ben):
    host.roll([4, 4])
    ana.send("seize by force vs Bish")
    ben.press("Yield")
    assert "yields" in ana.copied()
    host.roll([4, 4])
    ana.send("seize by force vs Bish")
    host.roll([6, 6])
    ben.press("See my roll first")
    assert "6 + 6" in ben.text("#asks") and "4 + 4" not in ben.source()
    assert "4 + 4" in ana.text("#asks") and "6 + 6" not in ana.source()


def test_the_mc_gives_an_enemy_and_numbers_and_both_sides_end_a_single_combat(host, mc, ana):
    host.roll([4, 4])
    ana.send("single combat, pick little harm")
    assert "Waiting for MC to name the enemy, in #1." in ana.copied()
    mc.press("Name the enemy", "Dremmer")
    mc.press("Send the numbers", "2-harm", "1-armor")
    ana.rank("end")
    mc.rank("end")
    assert "Nobody is being waited on" in ana.copied() and "I have asked" not in ana.copied()


def test_a_session_ends_with_a_button(mc, ana, ben):
    mc.send("start session")
    mc.send("end session")
    ana.press("Bish")
    ben.press("Nobody")
    assert ana.text("#asks") == ben.text("#asks") == ""


def test_a_call_can_be_copied_and_leaves_no_gap_in_the_public_log(host, mc, ana):
    mc.send("call Keeler: act under fire", "private")
    assert "Keeler is called on for a move: act under fire.\nWaiting for ana" in mc.copied()
    host.roll([3, 4])
    ana.press("Send “act under fire”")
    public = host.app.test_client().get(re.search(r"/table/\w{32}", ana.copied())[0]).text
    assert re.findall(r'id="entry-(\d+)', public) == ["2", "1"]


@pytest.mark.parametrize(
    ("commands", "awaited"),
    [(["go aggro on Bish"], "ben may answer for Bish"), (["read a sitch", "ask who has the key"], "who has the key")],
)
def test_an_answer_that_is_open_to_someone_is_not_called_nobodys_turn(host, mc, ana, ben, commands, awaited):
    host.roll([4, 3])
    for command in commands:
        ana.send(command)
    for shown in (ana.text(".awaited"), ana.copied().splitlines()[-2], mc.text("#first")):
        assert awaited in shown and "Nobody" not in shown and "Nothing" not in shown


@pytest.mark.parametrize(("button", "ran"), [(0, "vs Dremmer"), (1, "vs Dremer"), (-1, None)])
def test_a_question_is_answered_by_a_button_that_then_goes(host, mc, ana, ben, button, ran):
    mc.send("npc Dremmer: 2-harm", "private")
    mc.send("harm Dremmer 1")
    ana.send("seize by force vs Dremer")
    labels = [each.text() for each in ana.select("#asks button")]
    assert labels[-1] == "No, drop it" and ben.text("#asks") == ""
    host.roll([4, 4] if ran else [])
    ana.press(labels[button])
    assert "Not run yet" not in ana.text("#asks")
    assert f"#2 Keeler · seize by force {ran}" in ben.text(".result") if ran else "Dropped" in ana.text(".message")


def test_the_notebook_is_the_mcs_alone(mc, ana):
    mc.send("npc Rolfball: 3-harm, 1-armor\nclock Floodwater 2 of 6", "private")
    assert all(name in mc.text("#notebook") and name not in ana.source() for name in ("Rolfball", "Floodwater"))


@pytest.mark.parametrize(
    "typed",
    [
        "note Rolfball: sold them out",
        "clock Rolfball 2 of 6",
        "npc Rolfball: 3-harm, 1-armor",
        "[move]npc Rolfball: 3-harm[/move]",
        "npc Rolfball 3-hrm 1-amror what",
        "history Rolfball",
        "harm Keeler 1; note Rolfball: did it",
        "harm Keeler 1\nnote Rolfball: did it",
    ],
)
def test_the_mcs_secrets_stay_out_of_the_thread_whichever_button_sent_them(host, mc, ana, typed):
    mc.send(typed, "open")
    mc.send("heal Keeler 1", "open")
    thread = " ".join(post.html for post in host.forum.shown_page("1", "move").posts)
    assert "heal Keeler" in thread and "Rolfball" not in thread and "Rolfball" in mc.text(".sent")


def test_an_mcs_own_sheet_of_several_lines_is_sent_in_the_open(mc):
    mc.send("join as Vega:\ncool 0, hard +1, hot 0\nsharp 0, weird 0")
    assert "Vega joins" in mc.text(".result") and "in the open" in mc.text(".sent")


@pytest.mark.parametrize("to", ["open", "private"])
@pytest.mark.parametrize(
    "typed", ["help [Moves]", "sheet Keeler: gear [love] letters", "[quote]status", "[/move]", "…", "ok", "thanks"]
)
def test_whatever_is_typed_in_the_box_is_answered(ana, typed, to):
    ana.send(typed, to)
    assert ana.select(".sent .passage")[0].text() == typed and "sent" not in ana.values(".feed > li", "class")[0]


def test_the_composer_sends_for_ones_own_characters_only(host, ana, ben):
    host.roll([6, 6])
    ana.send(ana.values("#tag-result [name=text]", query="?character=Bish&move=act under fire")[0])
    assert ana.text(".result").startswith("The referee") and "#1 Keeler · act under fire" in ana.text(".result")


def test_the_format_is_remembered_for_each_person(ana, ben):
    ana.post("copy-as", format="markdown")
    assert (ana.copied()[:8], ben.copied()[:8]) == ("**Bish**", "[b]Bish[")
    assert ana.post("copy-as", format="html").status_code == 400


def test_peoples_text_stays_text(mc):
    odd = mc.invite("<script>x</script>", "Keeler")
    odd.send("<img src=x> [b]", "private")
    for reader in (mc, odd):
        assert reader.select("body script, img") == [] and "<script>x" in reader.text()


def test_an_old_results_link_shows_it_among_its_neighbours(host, ana):
    host.roll([3, 4])
    ana.send("roll +hard")
    for _ in range(21):
        host.roll([3, 4])
        ana.send("roll +cool")
    query = ""
    while older := ana.values("a[rel=next]", "href", query):
        query = older[0].partition("#")[0]
    link = re.search(r"\[url=http://localhost(/table/\w+\?entry=)1#entry-1\]", ana.source(query))[1]

    def shown(number):
        public = LexborHTMLParser(host.app.test_client().get(f"{link}{number}").text)
        return public.css_first(".wanted").text(), [each.id for each in public.css(".entries > li[id]")]

    assert "roll +hard" in shown(1)[0]
    assert shown(2)[1] == [f"entry-{number}" for number in range(5, 0, -1)]
    assert "no entry #99" in shown(99)[0]


def test_no_page_offers_a_tag_which_no_forum_would_read(host, ana):
    host.roll([3, 4])
    ana.send("seize by force vs Dremmer")
    public = host.app.test_client().get(re.search(r"/table/\w{32}", ana.copied())[0]).text
    assert "Waiting for" in public and "[move]" not in public + ana.text()


def test_a_game_is_archived_from_its_page_with_no_secret_and_its_dice_verify(tmp_path):
    mc = Host(archives=tmp_path / "archives").start()
    ana = mc.invite("ana", "Keeler")
    ana.send("roll +hard")
    mc.send("npc Rolfball: 3-harm, 1-armor", "private")
    ana.send(f"is this mine? http://localhost{ana.link}")
    mc.send(f"archive http://localhost{mc.link}", "private")
    assert mc.link[-40:] not in mc.source()
    link = mc.values('a[href$="thread.json"]', "href")[0]
    (file := tmp_path / "thread.json").write_bytes(kept := mc.client.get(link).data)
    assert b"roll +hard" in kept
    assert not any(secret.encode() in kept for secret in (mc.link[-40:], ana.link[-40:], "Rolfball"))
    assert CliRunner().invoke(main, ["verify", str(file)]).exit_code == 0
    assert "archived" in ana.post("send", text="roll +hard", to="open", once="a").text
    mc.send(mc.select("#notebook .types")[-1].text(), "private")
    ana.send("roll +cool")
    assert "#2 Keeler" in ana.copied()


@pytest.mark.parametrize("ending", [("ana", "act under fire"), ("mc", "undo 2"), ("mc", "end session")])
def test_a_question_put_to_the_mc_is_listed_everywhere_until_its_asker_moves_on(host, mc, ana, ben, ending):
    mc.send("start session")
    host.roll([4, 3])
    ana.send("read a sitch")
    ana.send("ask is the roof safe?")
    host.roll([4, 3])
    ben.send("act under fire")
    mc.send("queue", "private")
    ben.send("status", "private")
    for shown in (
        mc.text("#asks"),
        ana.text("#glance"),
        ben.copied(),
        *(each.text(".feed li:first-child") for each in (mc, ben)),
    ):
        assert "is the roof safe?" in shown and "Nobody is being" not in shown and "Nothing is waiting" not in shown
    host.roll([4, 3])
    {"ana": ana, "mc": mc}[ending[0]].send(ending[1])
    assert "roof" not in mc.text("#asks, #glance")


def test_the_mc_answers_a_players_question_by_a_button_but_never_sees_a_private_one(host, mc, ana, ben):
    ana.send("sieze by forse Bish and run away")
    assert "Keeler has not said what" in mc.text("#asks") and ben.text("#asks") == ""
    etag = mc.client.get(mc.home).headers["ETag"]
    ana.press("No, drop it")
    assert mc.client.get(mc.home, headers={"If-None-Match": etag}).status_code == 200

    ana.send("acct under fyre, quickly now")
    host.roll([4, 4])
    mc.press(mc.select("#asks button")[0].text())
    assert "#1 Keeler · act under fire" in ben.text(".result") and mc.text("#asks") == ana.text("#asks") == ""

    ana.send("seize by force vs Bish")
    ana.send("pick contrl and leg it", "private")
    assert "Not run" in ana.text(".message") and "leg it" not in mc.source()


def test_no_reply_speaks_of_a_thread_or_a_tag(host, mc, ana):
    cy = mc.invite("cy")
    host.roll([4, 4])
    closing = mc.select("#closing .types")[0].text()
    for person, text, to in [
        (cy, "status", "private"),
        (cy, "act under fire", "open"),
        (ana, "act under fire", "private"),
        (ana, "read a sitch", "open"),
        (ana, "ask 1", "open"),
        (mc, "harm Keeler 2", "private"),
        (mc, "call Keeler: act under fire", "private"),
        (ana, "flibber", "private"),
        (ana, "status", "private"),
        (mc, closing, "private"),
    ]:
        person.send(text, to)
        for reader in (mc, ana, cy):
            assert not re.findall(
                r"(?i).{0,50}\b(?:thread|tag|post|private message)(?:s|ed)?\b", reader.text(".passage")
            )


def test_a_question_of_ones_own_is_asked_from_the_card(host, mc, ana):
    host.roll([4, 3])
    ana.send("read a sitch")
    ana.press("Ask that", "Who has the key?")
    assert "Keeler asks “Who has the key?”" in mc.text("#asks")


def test_the_composer_moves_on_from_a_retired_character_to_the_same_players_next(mc, ana):
    mc.use("Retire: Keeler")
    ana.send(f"join as Snow: {STATS}")
    assert ana.text("#tag", "?character=Keeler&move=act under fire") == "as Snow, act under fire"
