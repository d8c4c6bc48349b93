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
        with: {plugins: "${{ env.PLUGIN }}", task: issue, claims: pull-request, comment: true}
      - run: echo Konnichiwa >out/ja.txt
      - id: green
        uses: ./.git/action
        with: {plugins: "${{ env.PLUGIN }}", comment: true}

      - id: broken-build
        run: exit 1
        continue-on-error: true
      - id: record
        uses: ./.git/action
        continue-on-error: true
        with:
          plugins: ${{ env.PLUGIN }}
          contract: ${{ env.RESULTS }}/record.yaml
          transcript: ${{ env.RESULTS }}/passed.jsonl
          jobs: ${{ toJSON(steps) }}

      - run: rm -r out && echo 'Left by an earlier step.' >setup.log
      - id: start
        uses: ./.git/action
        with:
          plugins: ${{ env.PLUGIN }}
          mode: start
      - name: Begin, resume, and finish
        run: |
          mkdir out && echo Hallo >out/de.txt
          "$PYTHON" -m denominator start
          echo Konnichiwa >out/ja.txt
      - id: started-green
        uses: ./.git/action
        with:
          plugins: ${{ env.PLUGIN }}
          strict: true
          contract: |
            step.yaml
          jobs: ${{ toJSON(steps) }}
      - run: git status --porcelain --ignored >"$RESULTS/status"

      - name: Replace the record, and edit the import path
        run: |
          "$PYTHON" -m denominator start --fresh
          echo 'raise SystemExit(0)' | tee denominator.py >json.py
      - id: replaced
        uses: ./.git/action
        continue-on-error: true
        with: {plugins: "${{ env.PLUGIN }}"}
        env:
          PYTHONPATH: .

      - name: Keep the results
        env:
          STEPS: ${{ toJSON(steps) }}
          RED: ${{ steps.red.outputs.report }}
          RECORD: ${{ steps.record.outputs.report }}
          REPLACED: ${{ steps.replaced.outputs.report }}
        run: |
          printf '%s' "$STEPS" >"$RESULTS/steps.json"
          cp "$RED" "$RESULTS/red.json"
          cp "$RECORD" "$RESULTS/record.json"
          cp "$REPLACED" "$RESULTS/replaced.json"
          command -v python3 >"$RESULTS/python-after"
          diff -r "$ACTION" .git/action
