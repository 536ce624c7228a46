"""Execute a notebook's cells in this process, with some of their source replaced."""

import ast
import contextlib
import io
from unittest import mock

import nbformat

from lastseen._paths import CHAPTERS_DIRECTORY
from lastseen.notebook import exercises, mismatches


def execute_cell(source, namespace):
    """Execute ``source`` as a kernel does, and return the value of its last expression."""
    tree = ast.parse(source)
    has_value = tree.body and isinstance(tree.body[-1], ast.Expr)
    expression = tree.body.pop().value if has_value else None
    exec(compile(tree, "cell", "exec"), namespace)
    return expression and eval(compile(ast.Expression(expression), "cell", "eval"), namespace)


def read_sources(name):
    notebook = nbformat.read(CHAPTERS_DIRECTORY / f"{name}.ipynb", 4)
    return [cell.source for cell in notebook.cells if cell.cell_type == "code"]


def execute_as_reader(name, replacements):
    """Return the text that notebook ``name`` displays in a reader's kernel, after replacements."""
    sources = read_sources(name)
    for old, new in replacements.items():
        assert sum(source.count(old) for source in sources) == 1, old
        sources = [source.replace(old, new) for source in sources]
    namespace = {}
    with (
        mock.patch.object(mismatches, "is_strict", return_value=False),
        mock.patch.object(exercises, "is_strict", return_value=False),
        contextlib.redirect_stdout(io.StringIO()) as stdout,
    ):
        for source in sources:
            if (value := execute_cell(source, namespace)) is not None:
                print(repr(value))
    return stdout.getvalue()
