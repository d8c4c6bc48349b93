# Move every JavaScript module to TypeScript.
name: file-migration

sets:
  # The modules at the base, so one that the run deletes is still owed.
  module: {glob: "src/{module}.js"}

writes_to: ["src/**", "package.json", "package-lock.json"]
# Loosening the compiler's settings is no migration.
protects: tsconfig.json

steps:
  - id: convert
    produces: "src/{module}.ts"
    lacks: ["as any", "module.exports"]

  - id: remove-originals
    # Run once for each module. Add your compiler as a second entry: {run: npx tsc --noEmit}
    verify:
      - {run: "test ! -e src/{module}.js"}
