exclude: ["legacy/**"]
