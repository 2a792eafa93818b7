"""Articles in Parquet, a row each."""

from typing import Any

from kazoe_query.language import _
from kazoe_server.readers.names import Naming
from kazoe_server.readers.nesting import articles_in
from kazoe_server.readers.records import Records, Unreadable
from kazoe_server.readers.source import Source

_BATCH = 256


def read_parquet(source: Source, naming: Naming) -> Records:
    try:
        import pyarrow.parquet
    except ImportError:
        raise Unreadable(_("Parquet needs pyarrow: install kazoe with its parquet extra")) from None
    place, number = _("row {number}"), 0
    try:
        file = pyarrow.parquet.ParquetFile(
            source.whole(), buffer_size=1 << 20, pre_buffer=False, coerce_int96_timestamp_unit="us"
        )
        schema = _schema_for_python(file)
        for batch in file.iter_batches(_BATCH, use_threads=False):
            for row in (
                pyarrow.table(batch).cast(schema, safe=False).to_pylist(maps_as_pydicts="lossy")
            ):
                number += 1
                for record in articles_in(row, naming):
                    if isinstance(record, dict | Unreadable):
                        yield place.format(number=number), record
    except (pyarrow.ArrowException, ValueError, OverflowError) as error:
        cause = _("it cannot be read as Parquet: {error}")
        raise Unreadable(cause.format(error=error)) from error


def _schema_for_python(file: Any) -> Any:
    """The INT96 times of Spark and Hive are UTC, and do not say so."""
    import pyarrow

    int96 = {column.path for column in file.schema if column.physical_type == "INT96"}
    columns = []
    for column in file.schema_arrow:
        if "pandas.period" in f"{column.type}{column.metadata}":  # it would pass for a day's number
            cause = _("{column} holds periods of pandas. Save them as dates")
            raise Unreadable(cause.format(column=column.name))
        kind = pyarrow.timestamp("us", "UTC") if column.name in int96 else column.type
        columns.append(column.with_type(_type_for_python(kind)))
    return pyarrow.schema(columns)


def _type_for_python(kind: Any) -> Any:
    """Without nanoseconds, which Python lacks."""
    import pyarrow

    inner = map(kind.field, range(kind.num_fields))
    members = [each.with_type(_type_for_python(each.type)) for each in inner]
    if pyarrow.types.is_struct(kind):
        return pyarrow.struct(members)
    if pyarrow.types.is_list(kind):
        return pyarrow.list_(*members)
    if pyarrow.types.is_timestamp(kind):
        return pyarrow.timestamp("us", kind.tz)
    if pyarrow.types.is_null(kind):  # pyarrow fails to cast a list of structs that has one
        return pyarrow.string()
    coarser = {pyarrow.time64("ns"): pyarrow.time64, pyarrow.duration("ns"): pyarrow.duration}
    return coarser[kind]("us") if kind in coarser else kind
