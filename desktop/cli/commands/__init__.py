"""One module per group of commands. Each lists its commands in `COMMANDS`."""
