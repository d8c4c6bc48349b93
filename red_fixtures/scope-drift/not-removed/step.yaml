steps:
  - id: migrate
    removes: {call: log.debug, in: "src/**"}
