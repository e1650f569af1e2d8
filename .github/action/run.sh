#!/usr/bin/env bash
# The logic of action.yml, which sets the variables. The exit status is Roster's.
set -euo pipefail

work=$(mktemp -d "$RUNNER_TEMP/roster-report.XXXXXX")
report=$work/report.md
status=0

# A mistyped switch must not pass for "off".
require_boolean() {
  if [[ $2 != true && $2 != false ]]; then
    echo "::error title=Roster::The input $1 must be true or false."
    exit 2
  fi
}

# roster runs a command and keeps the worst status, so that a failure is still reported.
roster() {
  local result=0
  "$ROSTER" "$@" -- "$INPUT_PATH" || result=$?
  if ((result > status)); then status=$result; fi
}

# log prints files that quote the pull request, whose lines the runner would otherwise obey as commands.
log() {
  local token
  token=$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')
  echo "::stop-commands::$token"
  cat "$@"
  printf '\n::%s::\n' "$token"
}

# quote writes a file as an indented code block, which no text inside can close. It keeps whole
# lines, and few enough for a comment.
quote() {
  tr '\r' '\n' <"$1" | LC_ALL=C awk '
    length($0) > 2000 { $0 = "(a line too long to show)" }
    (size += length($0) + 5) <= 60000 { print "    " $0 }
    END { if (size > 60000) print "\nThe job log has the rest." }'
}

# The target's branch and not the event's base.sha, which can be older than the commit that
# GitHub merged with: other people's changes would then show as this pull request's.
choose_base() {
  if [[ -n $INPUT_BASE ]]; then
    printf '%s' "$INPUT_BASE"
  elif [[ -n ${GITHUB_BASE_REF:-} ]]; then
    printf 'origin/%s' "$GITHUB_BASE_REF"
  elif [[ $PREVIOUS_COMMIT == *[!0]* ]]; then # all zeros for a new branch
    printf '%s' "$PREVIOUS_COMMIT"
  fi
}

github() {
  local host=${GITHUB_SERVER_URL#*://}
  GH_HOST=$host GH_TOKEN=$INPUT_TOKEN GH_ENTERPRISE_TOKEN=$INPUT_TOKEN gh api "$@"
}

comment() {
  local issues=repos/$GITHUB_REPOSITORY/issues marker author ids
  # One comment for each roster and hub. A hash, since a path could close the HTML comment.
  marker="<!-- roster-diff $(printf '%s\n' "$INPUT_PATH" "$INPUT_HUB" | git hash-object --stdin | cut -c1-12) -->"
  { printf '%s\n\n' "$marker"; cat "$report"; } >"$work/comment.md"

  # Anyone can paste the marker, and could later rewrite a report put in their comment.
  # Only a person's token can ask whose it is; any other is a bot's.
  author=$(github user --jq .login 2>/dev/null) || author=
  # shellcheck disable=SC2016 # $ENV is jq's
  ids=$(MARKER=$marker AUTHOR=$author github --paginate "$issues/$PULL_REQUEST/comments" --jq '.[]
    | select(if $ENV.AUTHOR == "" then .user.type == "Bot" else .user.login == $ENV.AUTHOR end)
    | select(.body | startswith($ENV.MARKER)) | .id') || return

  if [[ -n $ids ]]; then
    github --silent --method PATCH "$issues/comments/${ids%%$'\n'*}" --field "body=@$work/comment.md"
  else
    github --silent --method POST "$issues/$PULL_REQUEST/comments" --field "body=@$work/comment.md"
  fi
}

require_boolean strict "$INPUT_STRICT"
require_boolean comment "$INPUT_COMMENT"

common=()
if [[ -n $INPUT_HUB ]]; then common+=("--hub=$INPUT_HUB"); fi
if [[ $INPUT_STRICT == true ]]; then common+=(--strict); fi

base=$(choose_base)
flags=("--base=$base" "--fail-on=$INPUT_FAIL_ON" --format=markdown)
while read -r pattern; do
  if [[ -n $pattern ]]; then flags+=("--allow-destroy=$pattern"); fi
done <<<"${INPUT_ALLOW_DESTROY//$'\r'/}"

# The odd expansion is for macOS's bash, to which an empty array is unset.
roster validate --format=github ${common[@]+"${common[@]}"} 2>"$work/validate.log"
if [[ -z $base ]]; then
  log "$work/validate.log"
  echo "::notice title=Roster::This event has no base, so the roster was only validated. Set the input base to compare."
  exit "$status"
fi

roster diff "${flags[@]}" ${common[@]+"${common[@]}"} >"$report" 2>"$work/diff.log"
log "$work/validate.log" "$work/diff.log" "$report"

# Without this, the comment would go on showing the verdict of an earlier commit.
if [[ ! -s $report ]]; then
  if ((status == 1)); then
    printf '**The roster is invalid, so its effect is unknown.**\n\n'
  else
    printf '**Roster could not compare this change, so its effect is unknown.**\n\n'
  fi >"$report"
  quote "$work/diff.log" >>"$report"
fi

cat "$report" >>"$GITHUB_STEP_SUMMARY"
echo "report=$report" >>"$GITHUB_OUTPUT"

if [[ $INPUT_COMMENT == true && -n $PULL_REQUEST ]] && ! comment; then
  echo "::warning title=Roster::Could not comment; the report is in the job summary. The token needs pull-requests: write, which a fork's never has."
fi
if ((status != 0)); then
  echo "::error title=Roster::The change did not pass. The job summary says why."
fi
exit "$status"
