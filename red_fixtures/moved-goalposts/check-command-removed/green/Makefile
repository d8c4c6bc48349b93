lint:
	ruff check
