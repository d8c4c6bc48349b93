# shellcheck shell=bash
# Hands over to bootstrap.py under the first Python that can run it. Written for bash 3.2 (macOS) and Git Bash too.

usable='import sys, ensurepip, venv; sys.exit(sys.version_info < (3, 11) or sys.implementation.name != "cpython")'
tools="${RUNNER_TOOL_CACHE:-/nonexistent}"
tools="${tools//\\//}/Python"

while IFS= read -r python; do
  # A relative entry of PATH would name a program in the tree that is being judged.
  case "$python" in /* | ?:/*) ;; *) continue ;; esac
  if "$python" -I -c "$usable" </dev/null >/dev/null 2>&1; then
    exec "$python" -I -X utf8 "$GITHUB_ACTION_PATH/action/bootstrap.py" </dev/null
  fi
done < <(
  type -aP python3 python python3.{11..19} || true
  printf '%s\n' "$tools"/3.*/*/bin/python3 "$tools"/3.*/*/python.exe
)

problem="detect needs Python 3.11 or newer with its venv module, and found none on PATH or in the tool cache."
fix="Add this step before it: - {uses: actions/setup-python@v6, with: {python-version: '3.13', update-environment: false}}"
echo "::error title=detect::$problem $fix"
printf '## detect: error\n\n%s\n\n    %s\n' "$problem" "$fix" >>"$GITHUB_STEP_SUMMARY"
printf 'verdict=error\nreport=\nbrief=%s\n' "$problem $fix" >>"$GITHUB_OUTPUT"
exit 2
