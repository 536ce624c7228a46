"""Execution of a notebook in a fresh kernel, in which a failed check raises."""

import os
import subprocess
from pathlib import Path

from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError
from nbformat import NotebookNode

from lastseen.errors import LastSeenError

_CELL_TIMEOUT_SECONDS = 600
_KERNEL_ENVIRONMENT = {
    "LASTSEEN_STRICT": "1",
    # Notebooks run in parallel, and their matrices are too small to gain from threads.
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
}


def execute_notebook(notebook: NotebookNode, path: Path) -> None:
    """Fill in the outputs of ``notebook``, running it in the directory of ``path``.

    Raises
    ------
    LastSeenError
        If a cell raises or writes to standard error. The message names ``path``.
    """
    client = NotebookClient(
        notebook,
        kernel_name="python3",
        timeout=_CELL_TIMEOUT_SECONDS,
        coalesce_streams=True,
        record_timing=False,
        shutdown_kernel="immediate",  # An orderly exit adds over half a second to each notebook.
        resources={"metadata": {"path": str(path.parent)}},
    )
    try:
        # The kernel process's own log is not a cell's output.
        client.execute(env=os.environ | _KERNEL_ENVIRONMENT, stderr=subprocess.DEVNULL)
    except CellExecutionError as error:
        raise LastSeenError(f"a cell of {path.name} failed.\n{error}") from None
    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            if output.get("name") == "stderr":
                raise LastSeenError(f"a cell of {path.name} warned.\n{cell.source}\n{output.text}")
