# shellcheck shell=bash
# Hands over to bootstrap.py under the first Python that can run it. Written for bash 3.2 (macOS) and Git Bash too.

# Other processes can read the environment that a process began with. So the token leaves it here, `exec` ends this
# shell, and it travels on through pipes. act also copies each input to an INPUT_ variable.
unset detect_token
detect_token="${DETECT_INPUT_TOKEN:-}"
unset DETECT_INPUT_TOKEN INPUT_TOKEN

usable='import sys, ensurepip, venv; sys.exit(sys.version_info < (3, 11) or sys.implementation.name != "cpython")'
tools="${RUNNER_TOOL_CACHE:-/nonexistent}"
tools="${tools//\\//}/Python"

is_usable() { "$1" -I -c "$usable" </dev/null >/dev/null 2>&1; }

while IFS= read -r python; do
  # A relative entry of PATH would name a program in the tree that is being judged.
  case "$python" in /* | ?:/*) ;; *) continue ;; esac
  if ! is_usable "$python"; then
    # The tool cache's builds find their library only at the path that it has on GitHub's own machines.
    case "$python" in "$tools"/*/bin/python3) ;; *) continue ;; esac
    libraries="${python%/bin/python3}/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
    LD_LIBRARY_PATH="$libraries" is_usable "$python" || continue
    export LD_LIBRARY_PATH="$libraries"
  fi
  exec "$python" -I -X utf8 "$GITHUB_ACTION_PATH/action/bootstrap.py" < <(printf '%s' "$detect_token")
done < <(
  type -aP python3 python python3.{11..19} || true
  printf '%s\n' "$tools"/3.*/*/bin/python3 "$tools"/3.*/*/python.exe
)

problem="detect needs Python 3.11 or newer with its venv module, and found none on PATH or in the tool cache."
fix="In a container, use an image that has them, such as python:3.13 or one with Debian's python3-venv. Elsewhere, add"
fix="$fix this step first: - {uses: actions/setup-python@v6, with: {python-version: '3.13', update-environment: false}}"
echo "::error title=detect::$problem $fix"
printf '## detect: error\n\n%s\n\n    %s\n' "$problem" "$fix" >>"$GITHUB_STEP_SUMMARY"
printf 'verdict=error\nreport=\nbrief=%s\n' "$problem $fix" >>"$GITHUB_OUTPUT"
exit 2
