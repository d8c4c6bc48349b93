"""`python -m denominator` is `detect`."""

from denominator.cli.main import start

if __name__ == "__main__":
    start()
