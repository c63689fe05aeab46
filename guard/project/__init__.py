"""An App's files as a project: its settings and lists of packages, each parsed once."""
