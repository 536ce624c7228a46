"""Short columns, which Python handles, against the same columns in Arrow."""

from datetime import date
from unittest.mock import patch

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lastseen.errors import InputError
from lastseen.io import read_records
from lastseen.io.tables import limits, strings
from lastseen.io.tables.cells import Column

NAMES = [
    *["Aus bus", " aus  bus", '"Aus bus"', "Aus\xa0bus\n", "Aus bus L.", "Aus bus cus", "A. bus"],
    *["Aus cf. bus", "Aus sp.", "Aus", "Néné", "Ｎene", "Bachman's wood-warbler", "Total", None],
]
ROWS = st.tuples(
    st.sampled_from(NAMES),
    st.sampled_from([1907, 1952, 52, -300, 9999]),
    st.sampled_from([1, 0.95, 1e-7, 0, np.nan]),
    st.booleans(),
)


def call_with_each_engine(function):
    with patch.object(strings, "MAX_SHORT_LENGTH", 0):
        arrow_result = function()
    return function(), arrow_result


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (pa.array([1952, None, -3, 1952]), ["1952", "", "-3", "1952"]),
        (pa.array([1952.0, 0.95, None, 1952.0]), ["1952", "0.95", "", "1952"]),
        (pa.array([0.95], pa.float32()), ["0.95"]),
        (pa.array([True, None, False]), ["true", "", "false"]),
        (pa.array([date(1952, 5, 14), None]), ["1952-05-14", ""]),
        (pa.chunked_array([[" a\tb", None], ['"c"', ""]]), ["a b", "", "c", ""]),
        (pa.array(["b", "a", "b"]).dictionary_encode(), ["b", "a", "b"]),
        (pa.nulls(2), ["", ""]),
    ],
)
@pytest.mark.usefixtures("string_engine")
def test_cells_of_each_type_become_text(cells, expected):
    column = Column.from_cells("heading", cells)
    assert [column[row] for row in range(len(cells))] == expected
    assert column.values.take(column.codes).to_pylist() == expected


@given(
    st.lists(ROWS, min_size=1, max_size=6),
    st.sampled_from(["int64", "Int64", "float64", "str"]),
    st.sampled_from([[], ["score"], ["certain"], ["score", "certain"]]),
)
def test_engines_give_the_same_records_or_error(rows, year_dtype, dropped_columns):
    frame = pd.DataFrame(rows, columns=["species", "year", "score", "certain"])
    frame = frame.astype({"year": year_dtype}).drop(columns=dropped_columns)

    def read_frame():
        try:
            records = read_records(frame)
        except InputError as error:
            return str(error)
        return records.to_dict("list"), tuple(records.attrs["report"])

    python_result, arrow_result = call_with_each_engine(read_frame)
    assert python_result == arrow_result


@pytest.mark.usefixtures("string_engine")
def test_cell_length_limit_applies_to_each_cell(get_error_message, read_years):
    name = "x" * limits.MAX_CELL_LENGTH
    frame = pd.DataFrame({"species": ["Huia", name], "year": [1907, 1952]})
    assert read_years(frame) == {"Huia": [1907], name: [1952]}
    message = get_error_message(frame.assign(species=["Huia", name + "x"]))
    assert "position 1" in message
    assert "characters, the limit" in message
