name: Roster diff
description: Shows which Applications a pull request creates, and which workloads it would destroy.
branding: {icon: list, color: blue}

inputs:
  path:
    description: The roster file, or its folder, from the top of the workspace.
    default: .
  base:
    description: The git ref or folder to compare with. By default the pull request's target, or the commit before a push.
    default: ""
  hub:
    description: The platform cluster whose Argo CD is asking, where there are standby hubs.
    default: ""
  allow-destroy:
    description: Applications whose workloads may be destroyed, as glob patterns, one on each line.
    default: ""
  fail-on:
    description: What fails the job. One of at-risk, destroyed, delete, change and never.
    default: at-risk
  strict:
    description: Whether warnings and unknowns fail the job.
    default: "false"
  comment:
    description: Whether to keep the report in a comment on the pull request.
    default: "true"
  token:
    description: The token that writes the comment.
    default: ${{ github.token }}

outputs:
  report:
    description: The path of the Markdown report.
    value: ${{ steps.diff.outputs.report }}

runs:
  using: composite
  steps:
    - uses: actions/setup-go@v6
      with:
        go-version-file: ${{ github.action_path }}/go.mod
        cache: false # its key can come only from files in the workspace

    - name: Build Roster
      shell: bash
      env:
        CGO_ENABLED: "0"
        GOWORK: "off"
      run: go -C "$GITHUB_ACTION_PATH" build -trimpath -buildvcs=false -o "$RUNNER_TEMP/roster-action/roster" ./cmd/roster

    # Values reach the script through the environment alone: an expression under `run` would be shell code.
    - name: Compare
      id: diff
      shell: bash
      env:
        ROSTER: ${{ runner.temp }}/roster-action/roster
        INPUT_PATH: ${{ inputs.path }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_HUB: ${{ inputs.hub }}
        INPUT_ALLOW_DESTROY: ${{ inputs.allow-destroy }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_STRICT: ${{ inputs.strict }}
        INPUT_COMMENT: ${{ inputs.comment }}
        INPUT_TOKEN: ${{ inputs.token }}
        PULL_REQUEST: ${{ github.event.pull_request.number }}
        PREVIOUS_COMMIT: ${{ github.event.merge_group.base_sha || (github.event_name == 'push' && github.event.before) || '' }}
      run: bash "$GITHUB_ACTION_PATH/.github/action/run.sh"
