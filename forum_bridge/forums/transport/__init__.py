"""HTTP requests to a forum, with limits on their time and size. Every adapter makes its calls through `http`."""
