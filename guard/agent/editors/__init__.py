"""The guard inside an editor: its events, the answers that it takes, and its settings."""
