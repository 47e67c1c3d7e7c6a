"""The tools of whoever installs the referee."""
