"""Getting requests to a forum and its answers back, within limits. Every adapter is built on `http`."""
