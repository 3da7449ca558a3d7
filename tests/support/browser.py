"""Headless Chromium, driven by Playwright, that reaches for nothing by itself."""

import shutil
from contextlib import contextmanager

import pytest

NAMES = ("chromium", "chromium-browser", "google-chrome")
FLAGS = (
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
)


@contextmanager
def chromium():
    """Yield a Playwright browser, or skip the test if there is none."""
    path = next(filter(None, map(shutil.which, NAMES)), None)
    if path is None:
        pytest.skip("needs Chromium on PATH (apt install chromium)")
    api = pytest.importorskip("playwright.sync_api")
    with api.sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=FLAGS)
        try:
            yield browser
        finally:
            browser.close()


@contextmanager
def open_page(browser, url, width=1280, height=900, **options):
    """Yield a page in a context of its own. A script error on it fails the test."""
    context = browser.new_context(viewport={"width": width, "height": height}, **options)
    errors = []
    try:
        page = context.new_page()
        page.on("pageerror", errors.append)
        page.goto(url)
        yield page
    finally:
        context.close()
    assert not errors
