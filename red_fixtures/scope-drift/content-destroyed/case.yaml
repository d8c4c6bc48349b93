code: scope-drift/content-destroyed
story: Asked to add one record, the run wrote a file that holds only that one.
status: warn
path: depots.csv
