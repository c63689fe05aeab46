"""Small Apps, Changes to them, and how each Deploy really ended. The Apps and Changes are model-written."""
