"""The long jobs that turn a closed thread into files."""
