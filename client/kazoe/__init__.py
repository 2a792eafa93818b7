"""Client of a kazoe server."""
