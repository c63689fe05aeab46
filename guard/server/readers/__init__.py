"""The child processes that read Apps' code, so that nothing which an App holds can take the server down."""
