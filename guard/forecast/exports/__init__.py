"""Works out which names each module offers, which its importers take, and where the two differ."""
