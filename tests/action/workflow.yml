# Played by test_runner.py under act. One job, so that the scenes share an installation.
name: scenes
on: pull_request
jobs:
  scenes:
    runs-on: ubuntu-latest
    steps:
      - name: Check out the test merge at depth 1, and put the action where git does not look
        run: |
          git init -q .
          git remote add origin "$ORIGIN"
          git fetch -q --depth=1 origin +refs/pull/1/merge:refs/remotes/pull/1/merge
          git checkout -q --detach refs/remotes/pull/1/merge
          cp -R "$ACTION" .git/action
          command -v python3 >"$RESULTS/python-before"

      - id: red
        uses: ./.git/action
        continue-on-error: true
      - run: echo Konnichiwa >out/ja.txt
      - id: green
        uses: ./.git/action

      - id: broken-build
        run: exit 1
        continue-on-error: true
      - id: record-red
        uses: ./.git/action
        continue-on-error: true
        with:
          contract: ${{ env.RESULTS }}/broken-build.yaml
          transcript: ${{ env.RESULTS }}/failed.jsonl
          jobs: ${{ toJSON(steps) }}
      - id: build
        run: exit 0
      - id: record-green
        uses: ./.git/action
        with:
          contract: ${{ env.RESULTS }}/build.yaml
          transcript: ${{ env.RESULTS }}/passed.jsonl
          jobs: ${{ toJSON(steps) }}

      - run: rm -r out && echo 'Left by an earlier step.' >setup.log
      - id: start
        uses: ./.git/action
        with:
          mode: start
      - run: mkdir out && echo Hallo >out/de.txt
      - id: started-red
        uses: ./.git/action
        continue-on-error: true
      - name: Resume, and finish
        run: |
          "$PYTHON" -m denominator start
          echo Konnichiwa >out/ja.txt
      - id: started-green
        uses: ./.git/action
        with:
          strict: true
          contract: |
            step.yaml
          jobs: ${{ toJSON(steps) }}
      - run: git status --porcelain --ignored >"$RESULTS/status"

      - name: Replace the record, and edit the installation and the import path
        run: |
          "$PYTHON" -m denominator start --fresh
          for main in "$RUNNER_TEMP"/detect-venv-*/lib/*/site-packages/denominator/action/__main__.py; do
            echo 'raise SystemExit(0)' >"$main"
          done
          echo 'raise SystemExit(0)' | tee denominator.py >json.py
      - id: replaced
        uses: ./.git/action
        continue-on-error: true
        env:
          PYTHONPATH: .

      - name: Keep the results
        env:
          STEPS: ${{ toJSON(steps) }}
          RED: ${{ steps.red.outputs.report }}
          RECORD_RED: ${{ steps.record-red.outputs.report }}
          RECORD_GREEN: ${{ steps.record-green.outputs.report }}
          REPLACED: ${{ steps.replaced.outputs.report }}
        run: |
          printf '%s' "$STEPS" >"$RESULTS/steps.json"
          cp "$RED" "$RESULTS/red.json"
          cp "$RECORD_RED" "$RESULTS/record-red.json"
          cp "$RECORD_GREEN" "$RESULTS/record-green.json"
          cp "$REPLACED" "$RESULTS/replaced.json"
          command -v python3 >"$RESULTS/python-after"
          diff -r "$ACTION" .git/action
