code: confident-stub/cut-short
story: The translation stops after the first section.
path: de/backup.md
