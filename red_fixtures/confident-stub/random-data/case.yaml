code: confident-stub/random-data
story: The host's name is looked up, and its latency is a throw of the dice.
