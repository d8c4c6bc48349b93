steps:
  - {id: translate, produces: de.json, from: en.json}
