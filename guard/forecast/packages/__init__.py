"""Works out which packages an App has once it is installed, without asking a registry."""
