"""Build the whole site into a directory, from a checkout or an installed package."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, as_completed
from importlib.util import find_spec
from pathlib import Path

lazy import nbformat
lazy import yaml

from lastseen._paths import BOOK_DIRECTORY
from lastseen.errors import InputError, LastSeenError
from lastseen.site.cache import BuildCache, compute_environment_key, compute_key, read_source_files
from lastseen.site.publishing import MANIFEST, list_files, publish_site, validate_output_directory
lazy from lastseen.site.execution import execute_notebook

_BOOK_EXTRA = (
    "jupyter_book",
    "pagefind",
    "sphinx_exercise",
    "sphinx_proof",
    "sphinx-mathjax-offline",
    "sympy",
)
# At its default threshold, garbage collection takes a quarter of Sphinx's time.
_JUPYTER_BOOK_SCRIPT = """
import atexit, gc
gc.set_threshold(200_000)
atexit.register(gc.freeze)
from jupyter_book.cli.main import main
main()
"""
_JUPYTER_BOOK = [sys.executable, "-P", "-c", _JUPYTER_BOOK_SCRIPT]
_STRICT_OPTIONS = ["--nitpick", "--warningiserror", "--keep-going", "--quiet"]
# A heading or a label, in a Markdown file or in a line of a notebook's JSON.
_LINK_TARGET = re.compile(rb'(?m)^(?: *")?((?:#+ |:label: |\(\S+\)=).*)')

type Sources = dict[str, bytes]


def build_site(
    output_directory: Path,
    *,
    cache_directory: Path | None = None,
    announce: Callable[[str], None] = print,
) -> None:
    """Execute every notebook and write the site. A failed build leaves the output unchanged.

    Parameters
    ----------
    output_directory : Path
        A new or empty directory, or one that holds an earlier build.
    cache_directory : Path, optional
        Keeps intermediate files, so that the next build repeats only what has changed.
    announce : callable
        Receives a line of text as each step starts or ends.
    """
    validate_output_directory(output_directory, MANIFEST)
    if cache_directory is not None:
        outer, inner = sorted([output_directory.resolve(), cache_directory.resolve()])
        if inner.is_relative_to(outer):
            raise InputError(f"the output and cache directories must be separate: {inner}")
    if not all(map(find_spec, _BOOK_EXTRA)):
        raise LastSeenError(
            'building the book needs the "book" extra: in a clone of the project, run '
            'pip install ".[book]"'
        )
    chapter_files = read_source_files(BOOK_DIRECTORY / "chapters")
    sources = {f"chapters/{name}": content for name, content in chapter_files.items()}
    sources |= {name: (BOOK_DIRECTORY / name).read_bytes() for name in ("_config.yml", "_toc.yml")}
    # Sphinx scans its whole source directory, and a checkout holds a large .venv.
    with tempfile.TemporaryDirectory() as temporary_directory:
        cache = BuildCache(cache_directory or Path(temporary_directory))
        environment_key = compute_environment_key()
        _execute_notebooks(sources, cache, environment_key, announce)
        publish_site(_render_pages(sources, cache, environment_key, announce), output_directory)


def _execute_notebooks(
    sources: Sources, cache: BuildCache, environment_key: str, announce: Callable[[str], None]
) -> None:
    """Write an executed copy of each notebook in the table of contents whose key has changed."""
    listed_names = re.findall(r"file: *(\S+)", sources["_toc.yml"].decode())
    names = [f"{name}.ipynb" for name in listed_names if f"{name}.ipynb" in sources]
    keys = {name: compute_key(environment_key, sources[name]) for name in names}
    stale_names = [
        name
        for name in names
        if not (cache.is_current(name, keys[name]) and _get_copy_path(cache, name).is_file())
    ]
    announce(f"Running {len(stale_names)} of {len(names)} notebooks.")
    for name in stale_names:
        cache.set_key(name, "")

    def execute_copy(name: str) -> float:
        start_time, path = time.monotonic(), _get_copy_path(cache, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        notebook = nbformat.reads(sources[name].decode(), as_version=4)
        execute_notebook(notebook, path)
        nbformat.write(notebook, path)
        return time.monotonic() - start_time

    # Each thread waits on its own kernel process.
    executor = ThreadPoolExecutor(os.process_cpu_count())
    try:
        futures = {executor.submit(execute_copy, name): name for name in stale_names}
        for count, future in enumerate(as_completed(futures), 1):
            name, seconds = futures[future], future.result()
            cache.set_key(name, keys[name])
            announce(f"[{count}/{len(futures)}] {name} ({seconds:.0f} s)")
    finally:
        executor.shutdown(cancel_futures=True)


def _render_pages(
    sources: Sources, cache: BuildCache, environment_key: str, announce: Callable[[str], None]
) -> Path:
    """Run Jupyter Book on the executed copies if a source has changed, and return the site."""
    build_directory = _get_copy_path(cache, "_build")
    site_directory = build_directory / "html"
    site_key = compute_key(environment_key, sources)
    if cache.is_current("site", site_key) and site_directory.is_dir():
        return site_directory
    announce("Writing the pages.")
    # Sphinx does not rewrite a page when a title in its menu or a target of its links changes.
    targets = {name: _LINK_TARGET.findall(content) for name, content in sources.items()}
    outline_key = compute_key(environment_key, targets, sources["_config.yml"], sources["_toc.yml"])
    if not cache.is_current("outline", outline_key):
        shutil.rmtree(build_directory, ignore_errors=True)
    # Nor does it repeat a warning, so the build after a failure must start afresh.
    cache.set_key("outline", "")
    cache.set_key("site", "")

    _copy_text_sources(sources, build_directory.parent)
    command = [*_JUPYTER_BOOK, "build", str(build_directory.parent), *_STRICT_OPTIONS]
    process = subprocess.run(command, capture_output=True, text=True, errors="replace")
    if process.returncode:
        raise LastSeenError(f"the book did not build.\n{process.stderr.strip()}")
    # A download is the stored notebook, which is far smaller than the executed copy.
    for name, content in sources.items():
        if name.endswith(".ipynb") and (download := site_directory / "_sources" / name).exists():
            download.write_bytes(content)
    cache.set_key("outline", outline_key)
    cache.set_key("site", site_key)
    return site_directory


def _copy_text_sources(sources: Sources, source_directory: Path) -> None:
    """Make ``source_directory`` match ``sources``, keeping the times of unchanged files."""
    config = yaml.safe_load(sources["_config.yml"])
    config["execute"]["execute_notebooks"] = "off"
    for name, content in (sources | {"_config.yml": yaml.safe_dump(config).encode()}).items():
        path = source_directory / name
        if not name.endswith(".ipynb") and not (path.exists() and path.read_bytes() == content):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
    for name in list_files(source_directory / "chapters"):
        if f"chapters/{name}" not in sources:
            (source_directory / "chapters" / name).unlink()


def _get_copy_path(cache: BuildCache, name: str) -> Path:
    return cache.directory / "book" / name
