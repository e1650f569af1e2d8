#!/usr/bin/env bash
# Links to the uploaded page from the job summary and from the comment. action.yml sets the variables.
set -euo pipefail

# shellcheck source=.github/action/comment.sh
source "$GITHUB_ACTION_PATH/.github/action/comment.sh"

link="[Open the full report]($PAGE_URL)"
echo "$link" >>"$GITHUB_STEP_SUMMARY"

if [[ $INPUT_COMMENT == true && -n $PULL_REQUEST ]]; then
  # The link goes below the verdict, which is the first line.
  { head -n 1 "$REPORT"; printf '\n%s\n' "$link"; tail -n +2 "$REPORT"; } >"$REPORT.linked"
  comment "$REPORT.linked" true || true # run.sh has already warned of a token that cannot comment
fi
