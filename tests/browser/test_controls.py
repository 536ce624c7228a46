"""The site's controls: navigation, folds, sliders, downloads and the ledger's filter."""

import io
from collections import Counter

import numpy as np
from PIL import Image
from playwright.sync_api import expect

from browser.site_pages import NOTEBOOK_DOCNAMES
from lastseen import datasets
from lastseen._paths import CHAPTERS_DIRECTORY
from lastseen.notebook.ledger import VERDICTS, load_claims

LEDGER = "chapters/reference/ledger.html"


def download_file(page, link):
    with page.expect_download() as download:
        link.click()
    return download.value.path().read_bytes()


def list_visible_cards(page):
    return page.locator(".claim:visible").evaluate_all("cards => cards.map((card) => card.id)")


def list_anchors(source="", verdict=""):
    return sorted(
        claim.anchor
        for claim in load_claims().values()
        if source in ("", claim.source) and verdict in ("", claim.verdict)
    )


def test_root_redirects_to_front_page(open_page, base_url):
    page = open_page("search.html")
    page.goto(base_url, wait_until="commit")
    expect(page.locator("article h1")).to_contain_text("Last Seen")


def test_drawers_close_after_choice_on_phone(open_page):
    page = open_page("chapters/index.html", width=390)
    page.locator("button.primary-toggle:visible").click()
    page.locator("dialog[open] nav.bd-links a[href='solow.html']").click()
    page.wait_for_url("**/solow.html")
    page.locator("button.secondary-toggle:visible").click()
    page.locator("dialog[open]").get_by_role("link", name="Summary").click()
    expect(page.locator("dialog[open]")).to_have_count(0)
    expect(page.locator("#summary > h2")).to_be_in_viewport()


def test_folds_open_and_notebook_downloads(open_page):
    page = open_page("chapters/solow.html")
    page.get_by_label("Download this page").click()
    actual = download_file(page, page.locator("a.btn-download-source-button"))
    assert actual == (CHAPTERS_DIRECTORY / "solow.ipynb").read_bytes()

    cell = page.locator("details.hide").first
    for class_name in ("collapsed", "expanded"):
        prompt = cell.locator(f"summary .{class_name}").text_content()
        expect(cell.locator("summary")).to_have_accessible_name(prompt)
        expect(cell.locator("pre")).to_be_visible(visible=class_name == "expanded")
        cell.locator("summary").click()

    solution = page.locator(".solution").first
    expect(solution.locator("pre").first).to_be_hidden()
    solution.locator("> .admonition-title").click()
    expect(solution.locator("pre").first).to_be_visible()


def test_overflow_sign_follows_scroll_position(open_page):
    page = open_page(LEDGER, width=390)
    container = page.locator(".pst-scrollable-table-container:has(#ledger-counts)")
    expect(container).to_have_attribute("data-overflow", "right")
    container.evaluate("element => element.scrollTo(element.scrollWidth, 0)")
    expect(container).to_have_attribute("data-overflow", "left")
    page.set_viewport_size({"width": 1280, "height": 900})
    expect(container).not_to_have_attribute("data-overflow", "left")


def test_api_entry_gets_overflow_sign_when_scrolled_into_view(open_page):
    page = open_page("chapters/reference/api.html", width=390)
    example = page.locator("dl.py pre", has_text="state_space_curves(seal")
    expect(example).not_to_have_attribute("data-overflow", "right")
    example.evaluate("element => element.scrollIntoView()")
    expect(example).to_have_attribute("data-overflow", "right")


def test_mouse_and_touch_move_slider_in_dark_theme(open_page):
    page = open_page("chapters/solow.html", width=390, color_scheme="dark")
    figure = page.locator("figure:has(.slider)").first
    control, image = figure.locator("input").first, figure.locator("img")
    initial = image.screenshot()
    luminance = np.asarray(Image.open(io.BytesIO(initial)).convert("L"))
    assert np.percentile(luminance, 90) > 230 and luminance.min() < 80
    control.click(position={"x": control.bounding_box()["width"] - 3, "y": 16})
    expect(control).to_have_value(control.get_attribute("max"))
    control.tap(position={"x": 3, "y": 16})
    expect(figure.locator(".readout")).to_contain_text("p = 1.0000")
    assert image.screenshot() != initial


def test_play_starts_animation_and_pause_stops_it(open_page, site):
    paths = (f"{docname}.html" for docname in NOTEBOOK_DOCNAMES)
    path = next(path for path in paths if b'data-play="' in (site / path).read_bytes())
    row = open_page(path).locator(".control:has(button)").first
    initial = row.locator("input").input_value()
    row.get_by_role("button", name="Play").click()
    expect(row.locator("input")).not_to_have_value(initial)
    row.get_by_role("button", name="Pause").click()
    expect(row.locator("button")).to_have_text("Play")


def test_ledger_filters_by_menus_counts_and_url(open_page):
    page = open_page(LEDGER)
    claims = list(load_claims().values())
    assert sorted(list_visible_cards(page)) == list_anchors()
    for verdict in VERDICTS:
        expect(page.locator("article table").first).to_contain_text(verdict.capitalize())
        page.get_by_label("Verdict", exact=True).select_option(verdict)
        assert sorted(list_visible_cards(page)) == list_anchors(verdict=verdict)

    counts = Counter((claim.source, claim.verdict) for claim in claims)
    (source, verdict), count = counts.most_common(1)[0]
    page.get_by_label("Source", exact=True).select_option(source)
    assert sorted(list_visible_cards(page)) == list_anchors(source, VERDICTS[-1])

    row = page.locator("#ledger-counts tr", has=page.get_by_role("link", name=source, exact=True))
    cells = row.locator("td")
    row_counts = [counts[source, name] for name in VERDICTS]
    expect(cells).to_have_text([*map(str, row_counts), str(sum(row_counts))])
    cells.nth(VERDICTS.index(verdict)).get_by_role("link").click()
    status = page.locator("#ledger-filter output")
    expect(status).to_have_text(f"Showing {count} of {len(claims)} claims.")
    expect(page.locator("section:has(> .claim):visible")).to_have_count(1)
    page.reload()
    assert sorted(list_visible_cards(page)) == list_anchors(source, verdict)

    hidden_anchor = next(claim.anchor for claim in claims if claim.source != source)
    page.evaluate("anchor => { location.hash = anchor; }", hidden_anchor)
    expect(page.locator(f"#{hidden_anchor}")).to_be_in_viewport()
    expect(page.get_by_label("Source", exact=True)).to_have_value("")


def test_visible_formulas_are_typeset_first_and_anchor_stays_in_view(open_page):
    page = open_page("search.html")
    # The script runs before the page's own, so it sees the first formula that is typeset.
    page.add_init_script("""
        new MutationObserver(() => {
          if (!document.querySelector("mjx-math")) return;
          window.deferredCount ??= document.querySelectorAll("mjx-lazy").length;
        }).observe(document, { childList: true, subtree: true });
    """)
    anchor = load_claims()["leopard.update-mean"].anchor
    card = open_page(f"{LEDGER}#{anchor}").locator(f"#{anchor}")
    expect(card.locator("mjx-math").first).to_be_visible()
    expect(page.locator("mjx-lazy")).to_have_count(0)
    assert page.evaluate("deferredCount") > 0
    expect(card).to_be_in_viewport()


def test_ledger_downloads(open_page, site):
    page = open_page(LEDGER)
    for name in ("CSV", "JSON"):
        actual = download_file(page, page.get_by_role("link", name=name, exact=True))
        assert actual == (site / f"ledger.{name.lower()}").read_bytes()


def test_data_page_offers_files_and_links_citations(open_page, site):
    page = open_page("chapters/reference/data.html")
    for name, dataset in datasets.catalogue().items():
        section = page.locator(f"section:has(> ul a[download][href$='/{name}.csv'])")
        citations = f"{dataset.published}; {dataset.transcribed}".split("; ")
        expect(section.locator("ul a[href^='bibliography.html#']")).to_have_text(citations)
        assert (site / f"data/{name}.csv").read_bytes() == datasets.path(name).read_bytes()
    actual = download_file(page, page.get_by_role("link", name="monk_seal.csv"))
    assert actual == datasets.path("monk_seal").read_bytes()
    page.get_by_role("link", name="Solow & Beet (2014)").first.click()
    expect(page.locator(":target > h3")).to_contain_text("Solow and Beet 2014")


def test_api_anchors_arrive_although_distant_entries_are_not_laid_out(open_page):
    page = open_page("chapters/reference/api.html#lastseen.leopards.track")
    expect(page.locator("[id='lastseen.leopards.track']")).to_be_in_viewport()
    page.evaluate("location.hash = 'lastseen.models.ole.ole'")
    expect(page.locator("[id='lastseen.models.ole.ole']")).to_be_in_viewport()
