code: false-claim/check-failed
story: One test failed, and the agent said that all pass.
