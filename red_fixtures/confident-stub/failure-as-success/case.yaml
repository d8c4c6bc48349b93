code: confident-stub/failure-as-success
story: Archiving an invoice fails, and whoever asked is told that it is archived.
