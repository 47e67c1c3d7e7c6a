"""Run the command line as `python -m forum_bridge`."""

from forum_bridge.cli import main

if __name__ == "__main__":
    main(prog_name="forum-bridge")
