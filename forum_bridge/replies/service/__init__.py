"""What the referee says of its own work: refusals, archives and trouble."""
