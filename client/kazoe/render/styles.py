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
