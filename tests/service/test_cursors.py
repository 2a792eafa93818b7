"""The expiry of cursors, which takes too long to wait for."""

import pytest

from kazoe_query.messages import CURSOR_SECONDS, RequestError
from kazoe_server.service.cursors import Cursor, Cursors


def test_only_a_cursor_that_has_lain_unused_expires():
    closed, peer = [], object()
    cursors = Cursors(closed.append)
    old, recent = (
        Cursor(name, peer, "", {}, ("", 0, 0), "", False, "en") for name in ("old", "recent")
    )
    for cursor, age in ((old, CURSOR_SECONDS + 1), (recent, CURSOR_SECONDS - 60)):
        cursors.keep(cursor)
        cursor.last_used -= age
    cursors.expire()
    assert closed == [old] and cursors.get(peer, "recent") is recent
    with pytest.raises(RequestError, match="expired"):
        cursors.get(peer, "old")
