# What test_manual.py puts in place of the other actions that the manual uses: a script, and the inputs that it reads.
actions/checkout@v5:
  run: |
    git init -q .
    git remote add origin "$ORIGIN"
    git fetch -q --depth=1 origin "+$GITHUB_SHA:refs/remotes/origin/$BRANCH"
    git checkout -q --detach "$GITHUB_SHA"
anthropics/claude-code-action@v1:
  run: |
    if [ -n "$SKIPS" ]; then exit 0; fi
    if [ "$GITHUB_EVENT_NAME" = issue_comment ]; then
      git fetch -q --depth=20 origin agent/work
      git checkout -q agent/work --
      mkdir .claude-pr
      cp CLAUDE.md .claude-pr/
      echo /.claude-pr/ >>.git/info/exclude
      git show origin/main:CLAUDE.md >CLAUDE.md
    fi
    ./run-agent
    echo "execution_file=$TRANSCRIPT" >>"$GITHUB_OUTPUT"
actions/upload-artifact@v4:
  inputs: [name, path]
  run: |
    mkdir -p "$STORE/${{ inputs.name }}"
    source="${{ inputs.path }}"
    if [ -d "$source" ]; then source="$source/."; fi
    cp -R "$source" "$STORE/${{ inputs.name }}"
actions/download-artifact@v5:
  inputs: [name, pattern, path]
  run: |
    mkdir -p "${{ inputs.path }}"
    cp -R "$STORE"/${{ inputs.name || inputs.pattern }}/* "${{ inputs.path }}"
github/codeql-action/upload-sarif@v4:
  inputs: [sarif_file]
  run: cp "${{ inputs.sarif_file }}" "$STORE/uploaded.sarif"
