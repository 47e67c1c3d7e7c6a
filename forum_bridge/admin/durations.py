"""How long ago something happened, as the admin reads it."""


def duration(seconds: float) -> str:
    """In the largest unit of which there are at least two, rounded down."""
    for unit, size in (("days", 86_400), ("hours", 3600), ("minutes", 60)):
        if seconds >= 2 * size:
            return f"{int(seconds // size)} {unit}"
    return f"{max(int(seconds), 0)} s"
