"""Works out how a Deploy of some code would go, without running any of it."""
