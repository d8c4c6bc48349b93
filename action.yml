name: Denominator
description: Catch the coding-agent run that exits zero without doing the job.
branding:
  icon: check-square
  color: red

inputs:
  contract:
    description: Contract files, one a line. If empty, those of the start step, else step.yaml if there is one.
    default: ""
  mode:
    description: "`check` judges the run. `start`, before the agent, freezes the base."
    default: check
  base:
    description: The commit before the run. If empty, what the start step froze, else what the event implies.
    default: ""
  task:
    description: What was asked. Markdown files, one a line, or `issue` for the issues that the pull request closes.
    default: ""
  claims:
    description: What the agent says it did. A file, or `pull-request` for its description.
    default: ""
  comment:
    description: "`true` keeps one comment on the pull request up to date."
    default: "false"
  token:
    description: The token that reads the issues and writes the comment.
    default: ${{ github.token }}
  plugins:
    description: Plugins to install, as pip requirements, one a line.
    default: ""
  transcript:
    description: The agent's logs, one path a line.
    default: ""
  require-transcript:
    description: "`true` makes an empty `transcript` unchecked, as when the agent's step skipped itself."
    default: "false"
  jobs:
    description: The `steps` or `needs` context as JSON.
    default: ""
  strict:
    description: "`true` lets warnings fail."
    default: "false"
  trust-edits:
    description: "`true` says that a person accepts the edits to what judges the run."
    default: "false"
  report-only:
    description: "`true` keeps the step green on `fail` and `unchecked`. Bad usage and a bad contract still fail it."
    default: "false"
  sarif:
    description: A path to write a SARIF report to.
    default: ""
  working-directory:
    description: The folder to work in. The other paths start there.
    default: "."

outputs:
  verdict:
    description: "`pass`, `fail`, `unchecked` or `error`; `started` after `mode: start`."
    value: ${{ steps.detect.outputs.verdict }}
  report:
    description: The path of the JSON report. Empty if nothing was judged.
    value: ${{ steps.detect.outputs.report }}
  brief:
    description: What remains to be done, as text for the agent's next try.
    value: ${{ steps.detect.outputs.brief }}

runs:
  using: composite
  steps:
    - id: detect
      name: detect
      shell: bash
      env:
        DETECT_INPUT_CONTRACT: ${{ inputs.contract }}
        DETECT_INPUT_MODE: ${{ inputs.mode }}
        DETECT_INPUT_BASE: ${{ inputs.base }}
        DETECT_INPUT_TASK: ${{ inputs.task }}
        DETECT_INPUT_CLAIMS: ${{ inputs.claims }}
        DETECT_INPUT_COMMENT: ${{ inputs.comment }}
        DETECT_INPUT_TOKEN: ${{ inputs.token }}
        DETECT_INPUT_PLUGINS: ${{ inputs.plugins }}
        DETECT_INPUT_TRANSCRIPT: ${{ inputs.transcript }}
        DETECT_INPUT_REQUIRE_TRANSCRIPT: ${{ inputs.require-transcript }}
        DETECT_INPUT_JOBS: ${{ inputs.jobs }}
        DETECT_INPUT_STRICT: ${{ inputs.strict }}
        DETECT_INPUT_TRUST_EDITS: ${{ inputs.trust-edits }}
        DETECT_INPUT_REPORT_ONLY: ${{ inputs.report-only }}
        DETECT_INPUT_SARIF: ${{ inputs.sarif }}
        DETECT_INPUT_WORKING_DIRECTORY: ${{ inputs.working-directory }}
        DETECT_INPUT_MATRIX: ${{ toJSON(matrix) }}
      run: source "$GITHUB_ACTION_PATH/action/launch.sh"
