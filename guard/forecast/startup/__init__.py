"""Works out, without running anything, which variables an App needs to start and where it listens."""
