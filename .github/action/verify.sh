#!/usr/bin/env bash
# Unpacks what download.sh has fetched, if Roster's release workflow signed it at the action's own tag and commit.
# action.yml sets the variables.
set -euo pipefail

refuse() {
  echo "::error title=Roster::The release $TAG is refused: $1."
  exit 2
}

cd "$RUNNER_TEMP/roster-release"

# `uses` may write the repository's name in any letter case.
cosign verify-blob --bundle checksums.txt.sigstore.json \
  --certificate-oidc-issuer https://token.actions.githubusercontent.com \
  --certificate-identity-regexp "^(?i:\\Q$REPOSITORY\\E)\\Q/.github/workflows/release.yml@refs/tags/$TAG\\E\$" \
  --certificate-github-workflow-sha "$COMMIT" \
  checksums.txt || refuse "its signature is not that of the release workflow at the commit $COMMIT"

digest=$(sha256sum "$ARCHIVE" 2>/dev/null || shasum -a 256 "$ARCHIVE")
grep -Fxq "$digest" checksums.txt || refuse "$ARCHIVE does not have the checksum that was signed"

mkdir -p "$RUNNER_TEMP/roster-action"
tar -xzf "$ARCHIVE" -C "$RUNNER_TEMP/roster-action" roster
