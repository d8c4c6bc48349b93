"""`python -m denominator` is `detect`."""

from denominator.cli.main import main

if __name__ == "__main__":
    raise SystemExit(main())
