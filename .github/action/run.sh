#!/usr/bin/env bash
# The logic of action.yml, which sets the variables. The exit code is Roster's.
set -euo pipefail

work=$(mktemp -d "$RUNNER_TEMP/roster-report.XXXXXX")
report=$work/report.md
page=$work/roster-report-${work##*.}.html # the name of the artifact, which must be unique in a run
status=0

# shellcheck source=.github/action/comment.sh
source "$GITHUB_ACTION_PATH/.github/action/comment.sh"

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

# in_checkout runs git in the checkout that holds the roster, which may be below the workspace.
# The change may have deleted the roster's folder.
in_checkout() {
  local dir=$INPUT_PATH
  until [[ -d $dir ]]; do dir=$(dirname -- "$dir"); done
  git -C "$dir" "$@"
}

# Under pull_request_target the default checkout is the base, and comparing it with itself would pass any change.
holds_pull_request() {
  if [[ -z $PULL_REQUEST_HEAD ]]; then return 0; fi
  if in_checkout merge-base --is-ancestor "$PULL_REQUEST_HEAD" HEAD 2>/dev/null; then return 0; fi
  if [[ $GITHUB_EVENT_NAME != pull_request || -z $INPUT_BASE ]]; then return 1; fi
  # With a base of its own choice, a pull_request workflow may use no git at all, or a clone of the merge commit alone.
  local commit
  commit=$(in_checkout cat-file commit HEAD 2>/dev/null) || return 0
  grep -qx "parent $PULL_REQUEST_HEAD" <<<"${commit%%$'\n\n'*}"
}

# The checkout action does not record the default branch, which is what targetRevision: HEAD means.
record_default_branch() {
  if [[ -n $DEFAULT_BRANCH ]] && ! in_checkout symbolic-ref --quiet refs/remotes/origin/HEAD >/dev/null 2>&1; then
    in_checkout remote set-head origin -- "$DEFAULT_BRANCH" >/dev/null 2>&1 || true # the clone may lack the branch
  fi
}

# add_each adds a flag of diff for each line of an input.
add_each() {
  local value
  while read -r value; do
    if [[ -n $value ]]; then flags+=("$1=$value"); fi
  done <<<"${2//$'\r'/}"
}

# The target's branch and not the event's base.sha, which can be older than the commit that
# GitHub merged with: other people's changes would then show as this pull request's.
choose_base() {
  if [[ -n $INPUT_BASE ]]; then
    printf '%s' "$INPUT_BASE"
  elif [[ -n ${GITHUB_BASE_REF:-} ]]; then
    printf 'origin/%s' "$GITHUB_BASE_REF"
  elif [[ $PREVIOUS_COMMIT == *[!0]* ]]; then # all zeros for a new branch
    # Naming the commit after its branch shows which sources see the change. origin's own branch will not do:
    # it lacks the entries ahead in a queue, and after a push it has the change already.
    local branch=${QUEUE_TARGET:-$GITHUB_REF}
    local ref=refs/remotes/roster-base/${branch#refs/heads/}
    if in_checkout update-ref "$ref" "$PREVIOUS_COMMIT" 2>/dev/null; then
      printf '%s' "$ref"
    else
      printf '%s' "$PREVIOUS_COMMIT" # the clone lacks it, and diff says what to fetch
    fi
  fi
}

# diff merges the checkout into the base, which would bring back what a forced push has dropped. A whole clone
# often lacks the dropped commit. For a shallow one, diff says what to fetch.
is_forced_push() {
  [[ $GITHUB_EVENT_NAME == push && -z $INPUT_BASE ]] &&
    [[ $(in_checkout rev-parse --is-shallow-repository) == false ]] &&
    ! in_checkout merge-base --is-ancestor "$PREVIOUS_COMMIT" HEAD 2>/dev/null
}

# A change that affects nothing gets no new comment, unless that is because nothing reads its values.
# shellcheck disable=SC2329 # comment calls it
is_unchanged() {
  ((status == 0)) || return
  "$ROSTER" diff "${flags[@]}" --format=json -- "$INPUT_PATH" >"$work/plan.json" 2>/dev/null || return
  grep -Eq '^  "verdict": "unchanged",?$' "$work/plan.json" && grep -Fq '"unreadValues": []' "$work/plan.json"
}

# finish publishes the report, and ends the step.
finish() {
  cat "$report" >>"$GITHUB_STEP_SUMMARY"
  echo "report=$report" >>"$GITHUB_OUTPUT"
  if [[ -s $page ]]; then echo "page=$page" >>"$GITHUB_OUTPUT"; fi

  if [[ $INPUT_COMMENT == true && -n $PULL_REQUEST ]] && ! comment "$report" is_unchanged; then
    echo "::warning title=Roster::Could not comment; the report is in the job summary. The token needs pull-requests: write, which a fork's never has."
  fi
  if ((status != 0)); then
    echo "::error title=Roster::The change did not pass. The job summary says why."
  fi
  exit "$status"
}

# refuse fails the job without a comparison. The report is on standard input.
refuse() {
  status=2
  cat >"$report"
  log "$report"
  finish
}

require_boolean strict "$INPUT_STRICT"
require_boolean comment "$INPUT_COMMENT"
require_boolean trailers "$INPUT_TRAILERS"
require_boolean fetch "$INPUT_FETCH"
require_boolean cache "$INPUT_CACHE"
require_boolean html "$INPUT_HTML"

if ! holds_pull_request; then
  refuse <<'END'
**The checkout does not hold this pull request's last commit, so its effect is unknown.**

Give `actions/checkout` the input `fetch-depth: 0`. Under `pull_request_target`, which checks out the base by default,
also give it `ref: ${{ github.event.pull_request.head.sha }}`.
END
fi

common=()
if [[ $INPUT_FETCH == true ]]; then
  downloads=$RUNNER_TEMP/roster-downloads
  mkdir -p "$downloads/public"
  echo "downloads=$downloads" >>"$GITHUB_OUTPUT"
  common+=("--cache-dir=$downloads")
fi
if [[ -n $INPUT_HUB ]]; then common+=("--hub=$INPUT_HUB"); fi
if [[ $INPUT_STRICT == true ]]; then common+=(--strict); fi

# validate never fetches, since it would contact any host that the change names. It reads what diff downloaded.
# The odd expansion is for macOS's bash, to which an empty array is unset.
validate() {
  : >"$work/validate.log"
  if [[ -n $INPUT_FLEET ]]; then return; fi # the fleet's findings are for its own pull requests
  roster validate --format=github ${common[@]+"${common[@]}"} 2>"$work/validate.log"
}

record_default_branch
base=$(choose_base)
if [[ -z $base ]]; then
  validate
  log "$work/validate.log"
  refuse <<'END'
**This event has no base, so the change was not checked.**

Set the input `base`, or run the action only on `pull_request`, `merge_group`, and `push` to a branch that exists.
END
fi
if is_forced_push; then
  refuse <<'END'
**This push rewrote the branch's history, so the change was not checked.**

To see its effect, check out the earlier commit in another folder, and give that folder as the input `base`.
END
fi

flags=("--base=$base" "--fail-on=$INPUT_FAIL_ON" ${common[@]+"${common[@]}"})
if [[ -n $INPUT_FLEET ]]; then flags+=("--fleet=$INPUT_FLEET"); fi
if [[ $INPUT_TRAILERS == true ]]; then flags+=(--trailers); fi
if [[ $INPUT_FETCH == true ]]; then flags+=(--fetch); fi
add_each --allow-destroy "$INPUT_ALLOW_DESTROY"
add_each --allow-broken "$INPUT_ALLOW_BROKEN"
add_each --allow-unknown "$INPUT_ALLOW_UNKNOWN"
add_each --allow-host "$INPUT_ALLOW_HOST"

formats=(--format=markdown)
if [[ $INPUT_HTML == true ]]; then formats+=("--html-file=$page"); fi
roster diff "${formats[@]}" "${flags[@]}" >"$report" 2>"$work/diff.log"
diff_status=$status
validate
# If the change moves or deletes the roster, diff follows that, and validate finds no file.
if [[ -s $report ]] && ((status == 2)); then status=$diff_status; fi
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
finish
