"""An error in a copy of the project makes a named check in a chapter raise."""

import os
import re
import shutil
import subprocess
import sys
import tomllib
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path

import pytest

from book.execution import execute_cell, read_sources
from lastseen._paths import BOOK_DIRECTORY

MUTATIONS = [
    *tomllib.loads(path.read_text(encoding="utf-8"))["mutation"]
    for path in sorted(Path(__file__).with_name("mutations").glob("*.toml"))
]
NOTEBOOK = "chapters/solow.ipynb"
WRONG_LEDGER = {"file": "data/claims.toml", "old": "printed = 0.7411", "new": "printed = 0.7412"}


def create_mutated_copy(directory, mutation):
    for name in ("lib", "data", "chapters"):
        shutil.copytree(BOOK_DIRECTORY / name, directory / name)
    for name in ("conftest.py", "pyproject.toml"):
        shutil.copy(BOOK_DIRECTORY / name, directory)
    path = directory / mutation["file"]
    text = path.read_text(encoding="utf-8")
    assert text.count(mutation["old"]) == 1
    path.write_text(text.replace(mutation["old"], mutation["new"]), encoding="utf-8")


def unload_package():
    """Remove the package's modules from ``sys.modules``, and return them."""
    names = [name for name in sys.modules if name.partition(".")[0] == "lastseen"]
    return {name: sys.modules.pop(name) for name in names}


@contextmanager
def import_package_from(directory):
    """Swap in another copy of the package. A new process would import every dependency again."""
    original_modules = unload_package()
    try:
        with pytest.MonkeyPatch.context() as monkeypatch:
            monkeypatch.syspath_prepend(directory)
            yield
    finally:
        unload_package()
        sys.modules.update(original_modules)


def run_mutated_copy(directory, mutation, *arguments):
    create_mutated_copy(directory, mutation)
    # Each command must turn on strict mode for itself.
    environment = os.environ | {"PYTHONPATH": str(directory / "lib"), "LASTSEEN_STRICT": ""}
    command = [sys.executable, "-m", *arguments]
    return subprocess.run(
        command, cwd=directory, env=environment, capture_output=True, encoding="utf-8"
    )


@pytest.mark.parametrize("mutation", MUTATIONS, ids=lambda mutation: mutation["name"])
def test_mutation_makes_the_named_check_raise(tmp_path, mutation):
    create_mutated_copy(tmp_path, mutation)
    namespace = {}
    with import_package_from(tmp_path / "lib"):
        mismatch_error = import_module("lastseen.notebook.mismatches").MismatchError
        with pytest.raises(mismatch_error, match=f"^{re.escape(mutation['check'])}"):
            for source in read_sources(mutation["notebook"]):
                execute_cell(source, namespace)


def test_failed_claim_fails_pytest(tmp_path):
    result = run_mutated_copy(tmp_path, WRONG_LEDGER, "pytest", "--exitfirst", NOTEBOOK)
    assert result.returncode == pytest.ExitCode.TESTS_FAILED
    assert "MismatchError: solow.critical-ratio" in result.stdout


def test_failed_claim_fails_refresh_and_leaves_the_notebook_unchanged(tmp_path):
    result = run_mutated_copy(tmp_path, WRONG_LEDGER, "lastseen.site.refresh", NOTEBOOK)
    assert result.returncode != 0
    assert "solow.critical-ratio" in result.stderr
    assert (tmp_path / NOTEBOOK).read_bytes() == (BOOK_DIRECTORY / NOTEBOOK).read_bytes()
