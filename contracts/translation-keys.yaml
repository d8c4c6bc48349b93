# Add messages to the English catalog, and translate them in every locale.
name: translation-keys

sets:
  # The catalogs at the base. Deleting one does not shrink the job.
  locale: {glob: "locales/{locale}.json"}

steps:
  - id: translate
    produces: "locales/{locale}.json"
    # Only the keys that the run adds or rewords, with their placeholders and each language's plural forms.
    from: {file: locales/en.json, keys: added}
