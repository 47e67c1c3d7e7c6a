"""From the inbox to the outbox: one post in one transaction."""
