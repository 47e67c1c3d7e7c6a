"""Replies about the referee's own work: refusals, archives, backups and failures."""
