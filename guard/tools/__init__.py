"""What the guard knows of each framework, loader and package manager, in one file for each."""
