"""Rows as a pandas DataFrame."""

from contextlib import suppress
from typing import Any

from kazoe.export.flat import DAY_FIELDS, flat_table
from kazoe.render.answer import Answer
from kazoe_query.errors import KazoeError
from kazoe_query.language import _


def data_frame(answer: Answer) -> Any:
    try:
        import pandas
    except ImportError:
        raise KazoeError(_("A DataFrame needs pandas: pip install 'kazoe[pandas]'")) from None
    # Hits have all of a citation but the URL, which is not worth a request for each article.
    is_long = answer.kind in ("hits", "assignments")
    columns, rows = flat_table(answer, cites=not is_long)
    frame = pandas.DataFrame(list(rows), columns=columns)
    # The other columns of a count are the user's fields, which are text whatever their names.
    for name in () if answer.kind == "counts" else DAY_FIELDS:
        if name in columns and pandas.api.types.infer_dtype(frame[name]) in ("string", "empty"):
            with suppress(ValueError):
                frame[name] = frame[name].astype("datetime64[s]")
    frame.attrs |= {"query": answer.query.text, "notes": list(answer.notes)}
    return frame
