"""The names by which a client knows a corpus folder."""

DATA_FOLDER = "kazoe-data"
DATABASE = "corpus.sqlite"
"""In the data folder. It appears, whole, when the corpus is created."""
SEAL = "seal"
"""In the data folder, whenever no update is being committed."""
