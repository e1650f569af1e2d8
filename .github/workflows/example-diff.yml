# The action, on one of the examples. Elsewhere, `uses` names Roster's repository in place of ./
name: Example diff

on:
  pull_request:
    types: [opened, synchronize, reopened, edited] # edited covers a new target branch
    paths: [examples/basic/**, action.yml, .github/action/**]

permissions:
  contents: read
  pull-requests: write

# A slow run for an older commit must not overwrite the comment.
concurrency:
  group: example-diff-${{ github.event.pull_request.number }}
  cancel-in-progress: true

jobs:
  diff:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@fbc6f3992d24b796d5a048ff273f7fcc4a7b6c09 # v5.1.0
        with:
          fetch-depth: 0 # the merge base must be there
          persist-credentials: false
      - uses: ./
        with:
          path: examples/basic
          fetch: false # the example's repositories do not exist
