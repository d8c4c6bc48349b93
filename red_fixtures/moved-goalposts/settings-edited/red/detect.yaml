exclude: ["legacy/**", "billing/**"]
