#!/usr/bin/env bash
# The pull request's comment, for run.sh and link.sh.

github() {
  local host=${GITHUB_SERVER_URL#*://}
  GH_HOST=$host GH_TOKEN=$INPUT_TOKEN GH_ENTERPRISE_TOKEN=$INPUT_TOKEN gh api "$@"
}

# comment REPORT TEST updates the earlier comment. If there is none, it starts one, unless the command TEST succeeds.
comment() {
  local issues=repos/$GITHUB_REPOSITORY/issues body=$1.comment marker author ids
  # One comment for each roster and hub. A hash, since a path could close the HTML comment.
  marker="<!-- roster-diff $(printf '%s\n' "$INPUT_PATH" "$INPUT_HUB" | git hash-object --stdin | cut -c1-12) -->"
  { printf '%s\n\n' "$marker"; cat "$1"; } >"$body"

  # Anyone can paste the marker, and could later rewrite a report put in their comment.
  # Only a person's token can ask whose it is; any other is a bot's.
  author=$(github user --jq .login 2>/dev/null) || author=
  # shellcheck disable=SC2016 # $ENV is jq's
  ids=$(MARKER=$marker AUTHOR=$author github --paginate "$issues/$PULL_REQUEST/comments" --jq '.[]
    | select(if $ENV.AUTHOR == "" then .user.type == "Bot" else .user.login == $ENV.AUTHOR end)
    | select(.body | startswith($ENV.MARKER)) | .id') || return

  if [[ -n $ids ]]; then
    github --silent --method PATCH "$issues/comments/${ids%%$'\n'*}" --field "body=@$body"
  elif ! "$2"; then
    github --silent --method POST "$issues/$PULL_REQUEST/comments" --field "body=@$body"
  fi
}
