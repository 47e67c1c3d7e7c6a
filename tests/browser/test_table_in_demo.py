"""From the table page's composer to the thread, and back."""

import re

import pytest

from tests.browser.test_practice_forum import click, send

pytestmark = pytest.mark.browser


def test_a_composed_move_posted_in_the_demo_changes_the_harm_clock(demo, new_page, expect):
    table, thread = new_page(), new_page()
    table.goto(demo.url)
    click(table, table.get_by_role("link", name="Table", exact=True))
    clock = table.locator('[data-character="Bish"] .harm')
    expect(clock).to_contain_text("5 of 6")

    # Dremmer's 3 harm, less Bish's armor, is 2 whatever the dice say, and little harm leaves 1 of that.
    for label, choice, words in [
        ("Character", "Bish", "with pistol"),
        ("Move", "seize by force", "seize by force"),
        ("Enemy", "Dremmer", "vs Dremmer"),
        ("1st pick", "little harm", "pick little harm"),
        ("2nd pick", "control", "little harm, control"),
        ("3rd pick", "frighten", "control, frighten"),  # enough for any band, so nothing is left to ask
    ]:
        table.get_by_label(label, exact=True).select_option(label=choice)
        expect(table.locator("#tag")).to_have_value(re.compile(words))

    thread.goto(f"{demo.url}?as=ben")
    thread.get_by_label("Reply as ben").fill(table.locator("#tag").input_value())
    send(thread)
    expect(thread.locator(".ruling").last).to_contain_text("Bish suffers 1")
    table.reload()
    expect(clock).to_contain_text("4 of 6")
