"""The articles' fields (region, author...) as a segment stores them: a column of numbers each."""

from collections.abc import Mapping, Sequence

import numpy as np

from kazoe_server.store.arrays import Array, Arrays, pack_strings, unpack_strings


def field_columns(articles: Sequence[Mapping[str, str]]) -> Arrays:
    """The arrays of a segment whose articles have these fields."""
    if not any(articles):
        return {}
    values: dict[str, dict[str, int]] = {}
    codes: dict[str, Array] = {}
    for article, fields in enumerate(articles):
        for name, value in fields.items():
            if name not in values:
                values[name], codes[name] = {"": 0}, np.zeros(len(articles), np.int32)
            codes[name][article] = values[name].setdefault(value, len(values[name]))

    arrays = _strings("columns", list(values))
    for number, name in enumerate(values):
        arrays |= _strings(f"column_{number}_values", list(values[name]))
        arrays[f"column_{number}"] = codes[name].astype(np.min_scalar_type(len(values[name])))
    return arrays


def field_names(segment: Arrays) -> list[str]:
    if "columns" not in segment:
        return []
    return unpack_strings(segment["columns"], segment["columns_starts"])


def read_field(segment: Arrays, name: str) -> tuple[list[str], Array]:
    """A field's values, and each article's place among them. An article without it has ""."""
    if name not in (names := field_names(segment)):
        return [""], np.zeros(len(segment["keys"]), np.uint8)
    column = f"column_{names.index(name)}"
    values = unpack_strings(segment[f"{column}_values"], segment[f"{column}_values_starts"])
    return values, segment[column]


def _strings(name: str, strings: list[str]) -> dict[str, Array]:
    packed, starts = pack_strings(strings)
    return {name: packed, f"{name}_starts": starts}
