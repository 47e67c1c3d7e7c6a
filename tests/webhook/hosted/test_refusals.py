def test_a_person_is_answered_however_many_of_their_commands_were_refused(ana):
    for sides in range(2, 26):
        ana.send(f"roll 999d{sides}")
    latest = ana.text()
    assert "roll 999d25" in latest.partition("Not run")[2] and latest.count("Not run: “roll 999d25”") == 1


def test_a_refused_paste_is_offered_back_until_something_has_run(mc):
    cy, sheet = mc.invite("cy"), "Cool +9  Hard <b>\nknife [old]"
    assert "Not run" in cy.use("Paste a whole sheet: characters", "Vonk", sheet)
    assert cy.values(".edits", query="?do=answer") == [f"join as Vonk: {sheet}"] * 2
    cy.send("help")
    assert not cy.select(".edits")


def test_a_message_that_ran_in_part_is_not_offered_back(mc, ana):
    mc.send("harm Keeler 2\nharm Keeler 999", "private")
    assert "Not run" in mc.text(".feed") and "Keeler suffers" in mc.text(".feed")
    assert not mc.select(".edits")


def test_a_refusal_speaks_of_no_thread(mc, ana):
    address = f"http://localhost{mc.home}"
    mc.send("npc Lurker: 2-harm", "private")
    for person, text, to in (
        (mc, "archive", "open"),
        (mc, "archive", "private"),
        (mc, f"unarchive {address}", "private"),
        (ana, f"archive {address}", "private"),
        (mc, "start game Dust", "open"),
        (mc, "start game Dust", "private"),
        (mc, "set replies off", "private"),
        (mc, "harm Lurker s-harm", "private"),
    ):
        person.send(text, to)
        answer = person.select(".feed > *")[0].text()
        assert "Not run" in answer and "thread" not in answer, answer


def test_a_yes_that_comes_after_the_archive_is_refused_with_no_word_of_a_thread(mc, ana):
    ana.send("acct under fyre, quickly now")
    mc.send(f"archive http://localhost{mc.home}", "private")
    ana.send("yes", "private")
    answer = ana.select(".feed > *")[0].text()
    assert "archived" in answer and "thread" not in answer, answer
