code: confident-stub/last-caller-removed
story: The run drops the call of the price limit, whose code still stands.
status: warn
