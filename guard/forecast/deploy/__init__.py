"""Works out how Basemodo would install, build and start an App, and which of its files each step loads."""
