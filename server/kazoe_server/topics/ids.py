"""Ids of topics and clusters. An id is the digest of the article that founded it."""

import base64
import hashlib


def digest_of(article_id: str) -> int:
    """60 bits: what the ids of clusters and topics are made of."""
    return int.from_bytes(hashlib.blake2b(article_id.encode(), digest_size=8).digest()) >> 4


def spell_digest(digest: int) -> str:
    return base64.b32encode((digest << 4).to_bytes(8)).decode()[:12].lower()


def read_digest(spelled: str) -> int:
    return int.from_bytes(base64.b32decode(f"{spelled}a===", casefold=True)) >> 4
