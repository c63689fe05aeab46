"""Finds where an import leads, as each language's own tools would."""
