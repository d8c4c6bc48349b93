sets:
  locale: [de, fr]
steps:
  - {id: translate, produces: "{locale}.json", from: {file: en.json, keys: added}}
