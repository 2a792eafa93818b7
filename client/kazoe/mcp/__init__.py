"""`kazoe mcp`: the corpus as read-only tools for an assistant."""
