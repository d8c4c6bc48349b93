# A lesson as a state machine. The contract, not the model, says which step is next and when the lesson is over:
#
#   detect start
#   for try in 1 2 3 4 5 6; do
#     step=$(detect next) && [ -n "$step" ] || break
#     detect step "$step" -- ./run-agent "$(detect next --format agent)"
#   done
#   detect
name: lesson

writes_to: "lesson/**"

steps:
  - id: teach
    produces: lesson/teach.json
    # Commit schemas/ at the project's top. An edit to a schema fails the run.
    schema: schemas/teach.json

  - id: quiz
    # `detect step quiz` halts until the checks of `teach` hold.
    after: teach
    produces: lesson/quiz.json
    schema: schemas/quiz.json

  - id: grade
    after: quiz
    produces: lesson/grade.json
    schema: schemas/grade.json
