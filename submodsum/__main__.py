"""`python -m submodsum` is the `submodsum` command."""

from submodsum.cli.main import main

if __name__ == "__main__":
    main(prog_name="submodsum")
