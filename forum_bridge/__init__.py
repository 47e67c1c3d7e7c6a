"""A referee for Apocalypse World battles played by post."""
