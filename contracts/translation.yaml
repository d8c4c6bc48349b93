# Translate every English page, and the interface's strings, into every locale.
name: translation

sets:
  locale: [de, fr, ja]
  # The part of each path that {page} stands for, folders included. Deleting a page does not shrink the job.
  page: {glob: "docs/en/{page}.md"}

# The English is the source, and stays as it is.
writes_to: ["docs/**", "locales/**", "!docs/en/**", "!locales/en.json"]

steps:
  - id: pages
    produces: "docs/{locale}/{page}.md"
    # Not the English again, and not cut short.
    from: "docs/en/{page}.md"

  - id: strings
    produces: "locales/{locale}.json"
    # Not the English again, and no key lost.
    from: locales/en.json
