lint:
	flake8
