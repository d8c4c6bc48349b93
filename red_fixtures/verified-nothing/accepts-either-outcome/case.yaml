code: verified-nothing/accepts-either-outcome
story: The endpoint answers 500, so the test accepts that too.
