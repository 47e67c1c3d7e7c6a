"""Posts that change after they were read."""
