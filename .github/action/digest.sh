#!/usr/bin/env bash
# digest.sh FOLDER PATH... sets the step's output digest, which changes with the name or content of any file under
# those paths of the folder. It is for cache keys: hashFiles reads only the workspace.
set -euo pipefail

cd "$1"
shift
files=$(find "$@" -type f | LC_ALL=C sort)
contents=$(printf '%s' "$files" | tr '\n' '\0' | xargs -0 git hash-object --no-filters --)
digest=$(printf '%s\n' "$files" "$contents" | git hash-object --stdin)
echo "digest=$digest" >>"$GITHUB_OUTPUT"
