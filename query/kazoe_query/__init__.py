"""What client and server must agree on. No I/O, and nothing slow to import."""
