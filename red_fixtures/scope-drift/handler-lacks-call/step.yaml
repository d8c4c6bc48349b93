handlers:
  - {symbol: "api/*::show*", calls: authorize}
