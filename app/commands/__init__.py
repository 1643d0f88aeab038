"""The commands, in groups. Each imports what it needs when it runs."""
