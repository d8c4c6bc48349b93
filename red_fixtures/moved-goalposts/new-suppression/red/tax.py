# mypy: ignore-errors # <- finding
RATE = 20
