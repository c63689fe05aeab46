"""Works out whether an App's migrations apply, and which of its data they, or the next Deploy, lose."""
