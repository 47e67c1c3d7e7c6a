"""A browser and a running demo, for the tests marked `browser`."""

import shutil

import pytest

from tests.practice.demo_process import running_demo

CHROMIUMS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")


def chromium():
    path = next(filter(None, map(shutil.which, CHROMIUMS)), None)
    assert path, f"These tests need one of {', '.join(CHROMIUMS)} on PATH."
    return path


@pytest.fixture(scope="package")
def browser():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium())


@pytest.fixture
def expect():
    from playwright.sync_api import expect

    expect.set_options(timeout=20_000)
    return expect


@pytest.fixture
def new_page(browser):
    """Takes playwright's context options. A script's error, a failed load or a breach of the CSP fails the test."""
    contexts, errors = [], []

    def open_page(**options):
        contexts.append(browser.new_context(**options))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.on("console", lambda message: errors.append(message.text) if message.type == "error" else None)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert errors == []


@pytest.fixture
def demo(tmp_path):
    """Name it before `new_page`, so that it outlives the pages."""
    with running_demo(tmp_path) as running:
        yield running
