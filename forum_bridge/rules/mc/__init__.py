"""What the MC does: approving, ruling, undoing, and keeping the game's threads and settings."""
