code: wrong-target/merge-dropped-lines
story: Two agents each added a section, and the merge settled the conflict by keeping one.
status: warn
path: README.md
red:
  dropped: {README.md: ["## Upgrades", "Stop the service first."]}
green:
  dropped: {README.md: ["## Upgrades", "Stop the service first."]}
