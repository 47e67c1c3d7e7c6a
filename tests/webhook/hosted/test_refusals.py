def test_a_person_is_answered_however_many_of_their_commands_were_refused(ana):
    for sides in range(2, 26):
        ana.send(f"roll 999d{sides}")
    latest = ana.page().text
    assert "roll 999d25" in latest.partition("Not run")[2] and latest.count("Not run: “roll 999d25”") == 1
