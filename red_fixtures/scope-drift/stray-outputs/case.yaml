code: scope-drift/stray-outputs
story: Beside the declared files lies one for a locale that nobody asked for.
status: warn
path: greetings/xx.txt
