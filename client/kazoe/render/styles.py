"""Colours. They are mid-tones, which can be read on a light background and on a dark one."""

BLUE, ORANGE, GREEN, PURPLE, TEAL, RED, OLIVE, GREY = PALETTE = (
    "#0087d7",
    "#d75f00",
    "#00875f",
    "#af5fd7",
    "#00afaf",
    "#d7005f",
    "#878700",
    "#808080",
)

PLAIN = ""
STRONG = "bold"
FAINT = GREY
MATCH = f"bold {ORANGE}"
LINK = QUERY = BAR = BLUE
LABELS = f"bold {GREEN}"
ERROR = f"bold {RED}"

HEAT = (
    "#000000 on #d7ffff",
    "#000000 on #afd7ff",
    "#000000 on #87afff",
    "#000000 on #5f87d7",
    "#ffffff on #005faf",
    "#ffffff on #00005f",
)
"""The cells of a heat map, from the least to the most. Each names both of its colours."""
