code: verified-nothing/conditional-assertion
story: The only assertion is under a condition that a broken result does not meet.
status: warn
