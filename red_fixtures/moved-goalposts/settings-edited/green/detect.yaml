# Replaced by billing/ next year.
exclude: ["legacy/**"]
