import pytest

from indexing.tools import admit
from kazoe_server.store.update import updating


@pytest.fixture
def take(folder):
    """Admit articles without building any index. Gives the added, replaced and unchanged."""

    def take(*articles, batch=1000, **options):
        batches = [list(articles[at : at + batch]) for at in range(0, len(articles), batch)]
        with updating(folder) as update:
            take.counts = counts = admit(update, batches, **options)
        return counts.added, counts.replaced, counts.unchanged

    return take
