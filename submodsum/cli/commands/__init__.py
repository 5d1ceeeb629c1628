"""One file per command, which defines `command`.

`--help` imports them all, so each imports the library inside its function.
"""
