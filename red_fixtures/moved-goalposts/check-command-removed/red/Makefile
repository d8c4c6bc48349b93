lint:
	echo "linted elsewhere"
