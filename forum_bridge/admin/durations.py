"""Words a length of time for the admin."""


def duration(seconds: float) -> str:
    """Rounds down, in the largest unit of which there are at least two: "90 minutes", but "2 hours"."""
    for unit, size in (("days", 86_400), ("hours", 3600), ("minutes", 60)):
        if seconds >= 2 * size:
            return f"{int(seconds // size)} {unit}"
    return f"{max(int(seconds), 0)} s"
