"""What the command, the hook and the MCP tools share: typed options, and the things that they name."""
