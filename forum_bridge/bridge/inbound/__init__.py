"""From the forum to the inbox: which places have changed, and what is new in them."""
