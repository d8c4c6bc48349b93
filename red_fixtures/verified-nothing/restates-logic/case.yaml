code: verified-nothing/restates-logic
story: The test adds the prices up itself, and never calls `total`.
status: warn
