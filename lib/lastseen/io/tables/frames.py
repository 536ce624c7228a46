"""A pandas DataFrame as a table of text."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from lastseen.io.tables.cells import Column
from lastseen.io.tables.header import LIST_SEPARATOR, create_header
from lastseen.io.tables.limits import validate_row_count
from lastseen.io.tables.source import Body, ReadOptions, TableSource
from lastseen.io.tables.strings import STRING_TYPE, Cells, clean_strings, is_short


def open_frame(frame: pd.DataFrame, options: ReadOptions) -> TableSource:
    """Open ``frame``. An index that has a name, or that holds text, counts as a column."""
    validate_row_count(len(frame), options.source)
    series = [cells for _, cells in frame.items()]
    series += [
        frame.index.get_level_values(level).to_series()
        for level, name in enumerate(frame.index.names)
        if name is not None and name not in frame.columns
    ]
    if frame.index.name is None and frame.index.inferred_type == "string":
        # As in the frame's CSV, it comes first and has no heading.
        series.insert(0, frame.index.to_series(name=""))
    header = create_header([str(cells.name) for cells in series], len(frame), options.find_header)

    def read_column(index: int) -> Column:
        name = header.names[index]
        if not (header.ends_in_list and index == len(header.names) - 1):
            return _convert_series(name, series[index])
        columns = [_convert_series(name, cells) for cells in series[index:]]
        parts = [column.values.take(column.codes) for column in columns]
        separator = pa.scalar(LIST_SEPARATOR, STRING_TYPE)
        return Column.from_cells(name, pc.binary_join_element_wise(*parts, separator))

    def read_columns(indices: Sequence[int]) -> Body:
        return Body(list(map(read_column, indices)), np.arange(len(frame), dtype=np.int32))

    return TableSource("", "position", header, read_columns)


def _convert_series(name: str, cells: pd.Series) -> Column:
    """Return ``cells``, of any dtype, as the column ``name``."""
    dtype = cells.dtype
    if dtype.kind == "M" and not isinstance(dtype, pd.ArrowDtype):
        days = cells.dt.tz_localize(None).to_numpy().astype("datetime64[D]")
        return Column.from_cells(name, pa.array(days))
    if (dtype.kind in "biuf" and not isinstance(dtype, pd.SparseDtype)) or isinstance(
        dtype, pd.StringDtype
    ):
        return Column.from_cells(name, _get_cells(cells))
    try:
        codes, distinct = pd.factorize(cells, use_na_sentinel=False)
    except TypeError:
        codes, distinct = pd.factorize(cells.map(str))
    texts = pa.array(pd.Index(distinct).astype("str").fillna(""), STRING_TYPE)
    return Column(name, codes.astype(np.int32), clean_strings(texts))


def _get_cells(cells: pd.Series) -> Cells:
    """Return ``cells``, of numbers or strings, without a copy where possible."""
    values = cells.values
    if isinstance(values, pd.arrays.ArrowExtensionArray):
        return values.__arrow_array__()
    if values.dtype == np.int64 and is_short(values):
        return values.tolist()
    return pa.array(values, from_pandas=True)
