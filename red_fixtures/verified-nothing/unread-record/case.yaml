code: verified-nothing/unread-record
story: The test collects each step, and checks only the total.
status: warn
