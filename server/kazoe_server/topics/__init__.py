"""Class-model clustering, labels, tracking and relation to series."""
