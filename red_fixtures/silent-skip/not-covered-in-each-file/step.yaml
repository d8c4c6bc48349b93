sets:
  command: [export, restore]
  locale: [de, fr]
steps:
  - id: help
    covers: {set: command, in: "help/{locale}.md"}
