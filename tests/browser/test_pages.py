"""Every page of the site in Chromium. One visit checks it on paper, on a phone and in dark mode."""

import re
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import TimeoutError as PlaywrightTimeoutError
from playwright.sync_api import expect

from browser.site_pages import DOCNAMES, NOTEBOOK_DOCNAMES

CHECKS_SCRIPT = Path(__file__).with_name("page_checks.js")
RAW_MARKUP = re.compile(r".{0,30}(?:\\[A-Za-z(\[]|\$\S[^$]*\$|:::|\{\{|\]\().{0,30}")
PRINT_DEFECTS = (
    "UntypesetFormulas",
    "FoldedContent",
    "AnimatedFolds",
    "LightText",
    "ClippedContent",
    "SplittableCards",
)
PHONE_WIDTH = 390
PAPER_WIDTH = 718  # A4 less Chromium's default margins, in CSS pixels


def assert_no_defects(page, check_name):
    """Wait until the function ``check_name`` of page_checks.js returns an empty list."""
    try:
        page.wait_for_function(f"!checks.{check_name}().length", polling=100)
    except PlaywrightTimeoutError:
        pytest.fail(f"{check_name}: {page.evaluate(f'checks.{check_name}()')[:5]}")


def find_serious_violations(page, **options):
    # Text that is still fading in has too little contrast.
    page.evaluate("document.getAnimations().forEach((animation) => animation.finish())")
    # Preloading would have axe fetch the theme's CSS imports from the wrong directory.
    options |= {"preload": False, "resultTypes": ["violations"]}
    violations = page.evaluate(
        "async (options) => (await axe.run('article', options)).violations", options
    )
    return [
        (violation["id"], node["html"][:200], node["failureSummary"])
        for violation in violations
        for node in violation["nodes"][:1]
        if violation["impact"] in {"serious", "critical"}
    ]


def check_print_layout(page):
    """Check a folded page in the dark theme as it prints, and that printing leaves no trace."""
    fold_count = page.evaluate("checks.countFolds()")
    page.emulate_media(media="print")
    for name in PRINT_DEFECTS:
        assert_no_defects(page, f"find{name}")
    expect(page.locator("body")).to_have_css("background-color", "rgb(255, 255, 255)")
    page.emulate_media(media="screen")
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")
    assert page.evaluate("checks.countFolds()") == fold_count


def check_phone_layout(page):
    # An API entry is measured only once it is rendered, so render them all.
    page.add_style_tag(content="dl.py { content-visibility: visible !important; }")
    page.set_viewport_size({"width": PHONE_WIDTH, "height": 900})
    assert_no_defects(page, "findUnsignedOverflow")
    assert_no_defects(page, "findUnreachableFormulas")
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE_WIDTH


def check_accessibility_in_both_themes(page):
    assert_no_defects(page, "findRecolouredFigures")
    page.evaluate("checks.removeRedundantElements()")
    page.evaluate(Axe().axe_script)
    assert not find_serious_violations(page, runOnly=["color-contrast", "link-in-text-block"])
    page.emulate_media(color_scheme="light")
    expect(page.locator("html")).to_have_attribute("data-theme", "light")
    assert not find_serious_violations(page)


def check_slider_keyboard(page):
    for figure in page.locator("figure:has(.slider)").all():
        for control in figure.locator("input, select").all():
            frames = set()
            for key in ("Home", "ArrowDown", "End", "ArrowLeft"):
                control.press(key)
                frames.add(figure.locator(".marks").inner_html())
                if len(frames) > 1:
                    break
            assert len(frames) > 1, control.get_attribute("aria-label")


@pytest.mark.parametrize("docname", DOCNAMES)
def test_page(open_page, docname):
    page = open_page(f"{docname}.html", width=PAPER_WIDTH, color_scheme="dark")
    page.evaluate(CHECKS_SCRIPT.read_text(encoding="utf-8"))
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")
    if docname in NOTEBOOK_DOCNAMES:
        expect(page.locator(".solution > section").first).to_be_hidden()
    check_print_layout(page)

    page.evaluate("checks.unfoldAll()")
    assert_no_defects(page, "findFoldedContent")
    assert not RAW_MARKUP.findall(page.evaluate("checks.getProse()"))
    assert not page.locator("mjx-merror, mjx-mtext[style*='red']").all_text_contents()
    check_phone_layout(page)
    check_accessibility_in_both_themes(page)
    check_slider_keyboard(page)
