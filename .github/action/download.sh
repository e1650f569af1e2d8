#!/usr/bin/env bash
# Downloads the release of the action's own commit. It sets the step's output tag, unless that commit has none.
# verify.sh then checks what was downloaded. action.yml sets the variables.
set -euo pipefail

repository=$GITHUB_SERVER_URL/$ACTION_REPOSITORY
folder=$RUNNER_TEMP/roster-release

compile_instead() {
  echo "$1, so the action compiles Roster."
  exit 0
}

# commit_of prints the commit of a tag or a branch. An annotated tag has a second line, with ^{}, for its commit.
commit_of() {
  awk -v ref="$1" '$2 == ref || $2 == ref "^{}" { commit = $1 } END { print commit }' <<<"$refs"
}

# download fails the step on any error but a missing file.
download() {
  local code
  code=$(curl --silent --show-error --location --retry 3 --max-time 300 --write-out '%{http_code}' \
    --output "$folder/$2" "$repository/releases/download/$1/$2") || code="no answer"
  if [[ $code != 200 && $code != 404 ]]; then
    echo "::error title=Roster::Could not download $2 of the release $1: $code."
    exit 2
  fi
  [[ $code == 200 ]]
}

case $RUNNER_OS/$RUNNER_ARCH in
  Linux/X64) platform=linux_amd64 ;;
  Linux/ARM64) platform=linux_arm64 ;;
  macOS/X64) platform=darwin_amd64 ;;
  macOS/ARM64) platform=darwin_arm64 ;;
  *) compile_instead "Releases have no binary for $RUNNER_OS/$RUNNER_ARCH" ;;
esac

if [[ -z $ACTION_REPOSITORY ]]; then compile_instead "The action is in this workspace"; fi
# Outside the workspace, whose git settings may hold a token.
if ! refs=$(GIT_TERMINAL_PROMPT=0 git -C "$RUNNER_TEMP" ls-remote --heads --tags "$repository"); then
  code=$(curl --silent --max-time 60 --output /dev/null --write-out '%{http_code}' "$repository/info/refs?service=git-upload-pack") || true
  if [[ $code == 30? || $code == 40[134] ]]; then compile_instead "The releases of $repository cannot be read without credentials"; fi
  echo "::error title=Roster::Could not list the tags of $repository: $code."
  exit 2
fi

commit=$(commit_of "refs/tags/$ACTION_REF")
commit=${commit:-$(commit_of "refs/heads/$ACTION_REF")}
commit=${commit:-$ACTION_REF}
tags=$(awk -v commit="$commit" '$1 == commit && $2 ~ /^refs\/tags\/v[0-9]+\.[0-9]+\.[0-9]+/ {
  sub(/^refs\/tags\//, "", $2); sub(/\^\{\}$/, "", $2); print $2 }' <<<"$refs")

mkdir -p "$folder"
while read -r tag; do
  archive=roster_${tag}_$platform.tar.gz
  if [[ -z $tag ]] || ! download "$tag" checksums.txt; then continue; fi
  if ! download "$tag" checksums.txt.sigstore.json || ! download "$tag" "$archive"; then
    echo "::error title=Roster::The release $tag lacks its signature or $archive."
    exit 2
  fi
  printf '%s\n' "tag=$tag" "commit=$commit" "archive=$archive" "repository=$repository" >>"$GITHUB_OUTPUT"
  exit 0
done <<<"$tags"
compile_instead "The commit $commit has no release"
