"""The build of the book, in a copy of the project, and the time that its pages take to load."""

import os
import re
import shutil
import subprocess
import sys
import threading
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

import nbformat
from playwright.sync_api import sync_playwright

from benchmarks.report import UnavailableError, compare_times, format_comparisons
from browser.executable import find_chromium
from lastseen._paths import BOOK_DIRECTORY
from lastseen.site.execution import execute_notebook
from lastseen.site.serve import create_server

EDITED_NOTEBOOK = "solow-bayes"
# The page is typeset when MathJax has started and no formula in view is still waiting.
WAIT_FOR_TYPESETTING = """async () => {
  await window.MathJax?.startup?.promise;
  const isInView = (node) =>
    node.getBoundingClientRect().top < innerHeight && node.checkVisibility();
  do await new Promise(requestAnimationFrame);
  while ([...document.querySelectorAll("mjx-lazy")].some(isInView));
  return performance.now() / 1000;
}"""


def time_build(directory):
    """Return the seconds of `lastseen book`, and those from its start on the pages to its end."""
    command = [sys.executable, "-m", "lastseen", "book", "--out=site", "--cache=cache"]
    environment = os.environ | {"PYTHONPATH": str(directory / "lib")}
    start_time = pages_time = perf_counter()
    with subprocess.Popen(
        command, cwd=directory, env=environment, stdout=subprocess.PIPE, text=True
    ) as process:
        for line in process.stdout:
            if line.startswith("Writing the pages"):
                pages_time = perf_counter()
    if process.returncode:
        raise RuntimeError("the book did not build")
    return perf_counter() - start_time, perf_counter() - pages_time


def time_notebook(path):
    start_time = perf_counter()
    execute_notebook(nbformat.read(path, 4), path)
    return perf_counter() - start_time


def time_pages(site_directory, chromium):
    """Return each page's least time to load and typeset in three visits, with nothing cached."""
    paths = [path.relative_to(site_directory) for path in site_directory.glob("chapters/**/*.html")]
    times = {}
    with create_server(site_directory) as server, sync_playwright() as playwright:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        browser = playwright.chromium.launch(executable_path=chromium)
        for path in paths * 3:
            with browser.new_context() as context:
                page = context.new_page()
                page.goto(f"http://127.0.0.1:{server.server_port}/{path.as_posix()}")
                times.setdefault(re.sub(r"^chapters/|\.html$", "", path.as_posix()), []).append(
                    page.evaluate(WAIT_FOR_TYPESETTING)
                )
        server.shutdown()
    return {name: min(seconds) for name, seconds in times.items()}


def measure_book():
    if not (chromium := find_chromium()):
        raise UnavailableError("This needs Chromium on PATH, or its path in LASTSEEN_CHROMIUM.")
    with TemporaryDirectory() as name:
        directory = Path(name)
        for part in ("lib", "data", "chapters"):
            shutil.copytree(BOOK_DIRECTORY / part, directory / part)
        for part in ("_config.yml", "_toc.yml"):
            shutil.copy(BOOK_DIRECTORY / part, directory)
        notebook_times = {
            path.stem: time_notebook(path) for path in directory.glob("chapters/*.ipynb")
        }
        full, html = time_build(directory)
        unchanged, _ = time_build(directory)
        path = directory / f"chapters/{EDITED_NOTEBOOK}.ipynb"
        notebook = nbformat.read(path, 4)
        notebook.cells.append(nbformat.v4.new_code_cell("1 + 1"))
        nbformat.write(notebook, path)
        edited, _ = time_build(directory)
        page_times = time_pages(directory / "site", chromium)
    serial, overhead = sum(notebook_times.values()) + html, edited - notebook_times[EDITED_NOTEBOOK]
    slowest = max(page_times, key=page_times.get)
    return format_comparisons(
        [
            compare_times(
                "Build from nothing", full, "one notebook at a time", serial, at_most=0.65
            ),
            compare_times("Build with no change", unchanged, "from nothing", full, at_most=0.1),
            compare_times(
                "Build after an edit, less that notebook",
                overhead,
                "from nothing",
                full,
                at_most=0.15,
            ),
            compare_times(
                f"Slowest page (`{slowest}`)",
                page_times[slowest],
                "front page",
                page_times["index"],
                at_most=2,
            ),
        ]
    )
