"""The guard as an agent meets it: a task in two calls, as MCP tools, commands and an editor's hooks."""
