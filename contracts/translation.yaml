# Translate every English page, and the interface's new strings, into every locale.
name: translation

sets:
  locale: [de, fr, ja]
  # The part of each path that {page} stands for, folders included. Deleting a page does not shrink the job.
  page: {glob: "docs/en/{page}.md"}

# The English pages are the source, and stay as they are.
writes_to: ["docs/**", "locales/**", "!docs/en/**"]

steps:
  - id: pages
    produces: "docs/{locale}/{page}.md"
    # Not the English again, and not cut short.
    from: "docs/en/{page}.md"

  - id: strings
    produces: "locales/{locale}.json"
    # Each key that the English gains or rewords. If it gains none, a new locale owes them all.
    # To fill the gaps that the locales have already, set `keys: all`.
    from: {file: locales/en.json, keys: added}
