"""Array tools that the identifier and the engines share."""
