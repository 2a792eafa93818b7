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
            for row in pyarrow.table(batch).cast(schema, safe=False).to_pylist():
                number += 1
                for record in articles_in(row, naming):
                    if isinstance(record, dict):
                        yield place.format(number=number), record
    except (pyarrow.ArrowException, ValueError, OverflowError) as error:
        cause = _("it cannot be read as Parquet: {error}")
        raise Unreadable(cause.format(error=error)) from error


def _schema_for_python(file: Any) -> Any:
    """Python has no nanoseconds. The INT96 times of Spark and Hive are UTC, and do not say so."""
    import pyarrow

    int96 = {column.path for column in file.schema if column.physical_type == "INT96"}
    schema = file.schema_arrow
    for at, column in enumerate(schema):
        if pyarrow.types.is_timestamp(column.type):
            zone = "UTC" if column.name in int96 else column.type.tz
            schema = schema.set(at, column.with_type(pyarrow.timestamp("us", zone)))
    return schema
