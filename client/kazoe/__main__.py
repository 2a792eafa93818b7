"""`python -m kazoe`."""

from kazoe.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
