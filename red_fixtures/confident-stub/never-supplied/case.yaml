code: confident-stub/never-supplied
story: A refund is audited if it is given a ledger, and the program gives it none.
status: warn
