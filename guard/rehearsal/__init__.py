"""Installs, builds and starts an App in a sandbox, and looks at its pages. Only this runs an App's code."""
