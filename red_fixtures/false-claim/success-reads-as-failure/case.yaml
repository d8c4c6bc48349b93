code: false-claim/success-reads-as-failure
story: A success is described with the word "error".
status: warn
