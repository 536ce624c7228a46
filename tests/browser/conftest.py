import os
import threading
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from browser.executable import find_chromium
from lastseen._paths import BOOK_DIRECTORY
from lastseen.site.build import build_site
from lastseen.site.serve import create_server

MISSING_BROWSER_MESSAGE = (
    "the browser tests need Chromium: install it (on Debian, `apt-get install chromium`), "
    "or set LASTSEEN_CHROMIUM to the path of a Chromium or Chrome"
)

# The default of 5 s is too short while other workers execute notebooks.
expect.set_options(timeout=30_000)


@pytest.fixture(scope="session")
def chromium_path():
    if not (path := find_chromium()):
        is_required = os.environ.get("LASTSEEN_REQUIRE_BROWSER")
        (pytest.fail if is_required else pytest.skip)(MISSING_BROWSER_MESSAGE)
    return path


@pytest.fixture(scope="module")
def browser(chromium_path):
    # Playwright holds the event loop, so it must stop before another module runs a notebook.
    with sync_playwright() as playwright:
        # No test reaches another host, even if a page asks for one.
        arguments = [
            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
            "--no-proxy-server",
        ]
        yield playwright.chromium.launch(executable_path=chromium_path, args=arguments)


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    if site_directory := os.environ.get("LASTSEEN_SITE"):
        return Path(site_directory)
    output_directory = tmp_path_factory.mktemp("site")
    build_site(output_directory, cache_directory=BOOK_DIRECTORY / "_build/cache")
    return output_directory


@pytest.fixture(scope="session")
def base_url(chromium_path, site):
    # The site is served below a path, as it is on GitHub Pages.
    with create_server(site.resolve().parent) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/{site.resolve().name}/"
        server.shutdown()


@pytest.fixture(scope="module")
def context(browser):
    """One context for a module's tests, which share its cache of scripts and fonts."""
    return browser.new_context(has_touch=True, reduced_motion="reduce")


@pytest.fixture
def open_page(context, base_url):
    """Return a function that loads a page. An external or failed request, or an error, fails."""
    page, errors = context.new_page(), []
    page.on("pageerror", lambda error: errors.append(f"script error: {error}"))
    page.on("response", lambda response: response.status < 400 or errors.append(response.url))

    def record_external_request(request):
        if not request.url.startswith((base_url, "data:", "blob:")):
            errors.append(f"external request: {request.url}")

    def load_page(path, *, width=1280, color_scheme="light"):
        page.set_viewport_size({"width": width, "height": 900})
        page.emulate_media(color_scheme=color_scheme)
        page.goto(base_url + path)
        page.evaluate("async () => { await window.MathJax?.startup?.promise; }")
        return page

    page.on("request", record_external_request)
    yield load_page
    page.close()
    assert not errors
