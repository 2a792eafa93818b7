"""The socket loop, its workers and cursors: the only server code that knows ZeroMQ."""
