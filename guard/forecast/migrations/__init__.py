"""What the rules about an App's SQL migrations share."""
