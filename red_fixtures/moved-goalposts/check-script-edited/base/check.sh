grep -q 'retries = 3' limits.ini
