"""Events and views, put into words as a neutral document."""
