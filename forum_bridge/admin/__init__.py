"""The work behind `init`, `doctor` and `plugin`, the commands for whoever installs the referee."""
