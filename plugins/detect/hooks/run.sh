# Runs `detect` with these arguments. A plugin's hooks run in every project, so it steps aside where it has no job.
command -v detect >/dev/null 2>&1 || exit 0
[ "$(git rev-parse --is-inside-work-tree 2>/dev/null)" = true ] || exit 0
# The project's own hooks may have options, and two hooks would each count a refusal.
grep -qs 'detect hook' "${CLAUDE_PROJECT_DIR:-.}/.claude/settings.json" && exit 0
detect "$@"
exit 0
