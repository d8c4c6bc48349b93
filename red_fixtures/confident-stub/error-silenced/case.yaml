code: confident-stub/error-silenced
story: A tariff in lower case crashed the price list. Now it is free.
status: warn
