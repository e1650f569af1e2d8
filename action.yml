name: Roster diff
description: Shows which Applications a pull request creates, and which workloads it would destroy.
branding: {icon: list, color: blue}

inputs:
  path:
    description: The roster file, or its folder, relative to the workspace. Without a roster, the checkout.
    default: .
  fleet:
    description: For a repository that holds only sources, a checkout of the one that has the Applications, or its roster.
    default: ""
  base:
    description: The git ref or folder to compare with. Defaults to the pull request's target, or the commit before a push.
    default: ""
  hub:
    description: The hub to generate for, when several platform clusters each run Argo CD, or the one to show beside otherHubs.
    default: ""
  allow-destroy:
    description: Applications whose workloads may be destroyed, as glob patterns, one on each line.
    default: ""
  allow-broken:
    description: Applications, ApplicationSets, files or folders that may break, as glob patterns, one on each line.
    default: ""
  allow-unknown:
    description: Applications, ApplicationSets, files or folders that may go unchecked, as glob patterns, one on each line.
    default: ""
  trailers:
    description: Whether Roster-Allow-Destroy, Roster-Allow-Broken and Roster-Allow-Unknown lines in the change's commit messages count too.
    default: "false"
  fetch:
    description: Whether to download remote charts and repositories, from the hosts that the base already uses.
    default: "true"
  allow-host:
    description: More hosts that fetch may download from, one on each line.
    default: ""
  cache:
    description: Whether to keep a compiled Roster, and what fetch downloads without credentials, in the repository's Actions cache.
    default: "true"
  fail-on:
    description: What fails the job. One of never, destroyed, at-risk, unknown, delete and change, each stricter than the last.
    default: unknown
  strict:
    description: Whether warnings and unknowns fail the job.
    default: "false"
  comment:
    description: Whether to keep the report in a comment on the pull request.
    default: "true"
  html:
    description: Whether to upload the report as a page, and link to it.
    default: "true"
  token:
    description: The token that writes the comment.
    default: ${{ github.token }}

outputs:
  report:
    description: The path of the Markdown report.
    value: ${{ steps.diff.outputs.report }}
  page-url:
    description: The address of the uploaded page, if there is one.
    value: ${{ steps.upload.outputs.artifact-url }}

runs:
  using: composite
  steps:
    # This step comes first, since a nested action may change what github.action_ref names.
    - name: Download the release
      id: release
      shell: bash
      env:
        ACTION_REPOSITORY: ${{ github.action_repository }}
        ACTION_REF: ${{ github.action_ref }}
      run: bash "$GITHUB_ACTION_PATH/.github/action/download.sh"

    - uses: sigstore/cosign-installer@faadad0cce49287aee09b3a48701e75088a2c6ad # v4.0.0
      if: steps.release.outputs.tag != ''
      with:
        cosign-release: v3.0.4

    - name: Verify the release
      id: verify
      if: steps.release.outputs.tag != ''
      shell: bash
      env:
        TAG: ${{ steps.release.outputs.tag }}
        COMMIT: ${{ steps.release.outputs.commit }}
        ARCHIVE: ${{ steps.release.outputs.archive }}
        REPOSITORY: ${{ steps.release.outputs.repository }}
      run: bash "$GITHUB_ACTION_PATH/.github/action/verify.sh"

    # The next five steps are for a commit that has no release.
    # go-version-file would pick the first release that go.mod allows, without its security fixes.
    - uses: actions/setup-go@924ae3a1cded613372ab5595356fb5720e22ba16 # v6.5.0
      id: go
      if: steps.release.outputs.tag == ''
      with:
        go-version: 1.26.x
        check-latest: true
        cache: false # its key can come only from files in the workspace

    - name: Identify the source
      id: source
      if: steps.release.outputs.tag == '' && inputs.cache == 'true'
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/.github/action/digest.sh" "$GITHUB_ACTION_PATH" go.mod go.sum cmd generator internal schemas

    # Restoring and saving are separate steps, since actions/cache saves nothing in a job that fails.
    - uses: actions/cache/restore@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      id: build
      if: steps.release.outputs.tag == '' && inputs.cache == 'true'
      with:
        path: ${{ runner.temp }}/roster-action
        key: roster-build-${{ runner.os }}-${{ runner.arch }}-${{ steps.go.outputs.go-version }}-${{ steps.source.outputs.digest }}

    - name: Build Roster
      id: compile
      if: steps.release.outputs.tag == '' && steps.build.outputs.cache-hit != 'true'
      shell: bash
      env:
        CGO_ENABLED: "0"
        GOWORK: "off"
      run: go -C "$GITHUB_ACTION_PATH" build -trimpath -buildvcs=false -o "$RUNNER_TEMP/roster-action/roster" ./cmd/roster

    - uses: actions/cache/save@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      if: steps.compile.outcome == 'success' && inputs.cache == 'true'
      with:
        path: ${{ runner.temp }}/roster-action
        key: ${{ steps.build.outputs.cache-primary-key }}

    # Any pull request can read the Actions cache, so it gets only the folder of what needed no credentials.
    - uses: actions/cache/restore@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      id: restored
      if: inputs.cache == 'true' && inputs.fetch == 'true'
      with:
        path: ${{ runner.temp }}/roster-downloads/public
        key: roster-public-downloads-newest # no entry has this key, so the newest with the prefix is restored
        restore-keys: roster-public-downloads-

    # Values reach the script through the environment alone: an expression under `run` would be shell code.
    - name: Compare
      id: diff
      shell: bash
      env:
        ROSTER: ${{ runner.temp }}/roster-action/roster
        INPUT_PATH: ${{ inputs.path }}
        INPUT_FLEET: ${{ inputs.fleet }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_HUB: ${{ inputs.hub }}
        INPUT_ALLOW_DESTROY: ${{ inputs.allow-destroy }}
        INPUT_ALLOW_BROKEN: ${{ inputs.allow-broken }}
        INPUT_ALLOW_UNKNOWN: ${{ inputs.allow-unknown }}
        INPUT_TRAILERS: ${{ inputs.trailers }}
        INPUT_FETCH: ${{ inputs.fetch }}
        INPUT_ALLOW_HOST: ${{ inputs.allow-host }}
        INPUT_CACHE: ${{ inputs.cache }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_STRICT: ${{ inputs.strict }}
        INPUT_COMMENT: ${{ inputs.comment }}
        INPUT_HTML: ${{ inputs.html }}
        INPUT_TOKEN: ${{ inputs.token }}
        PULL_REQUEST: ${{ github.event.pull_request.number }}
        PULL_REQUEST_HEAD: ${{ github.event.pull_request.head.sha }}
        DEFAULT_BRANCH: ${{ github.event.repository.default_branch }}
        QUEUE_TARGET: ${{ github.event.merge_group.base_ref }}
        PREVIOUS_COMMIT: ${{ github.event.merge_group.base_sha || (github.event_name == 'push' && github.event.before) || '' }}
      run: bash "$GITHUB_ACTION_PATH/.github/action/run.sh"

    # The verdict does not depend on the upload, which GitHub Enterprise Server does not support.
    - uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
      id: upload
      if: ${{ !cancelled() && steps.diff.outputs.page != '' }}
      continue-on-error: true
      with:
        path: ${{ steps.diff.outputs.page }}
        archive: false

    - name: Link to the page
      id: link
      if: ${{ !cancelled() && steps.upload.outputs.artifact-url != '' }}
      shell: bash
      env:
        PAGE_URL: ${{ steps.upload.outputs.artifact-url }}
        REPORT: ${{ steps.diff.outputs.report }}
        INPUT_PATH: ${{ inputs.path }}
        INPUT_HUB: ${{ inputs.hub }}
        INPUT_COMMENT: ${{ inputs.comment }}
        INPUT_TOKEN: ${{ inputs.token }}
        PULL_REQUEST: ${{ github.event.pull_request.number }}
      run: bash "$GITHUB_ACTION_PATH/.github/action/link.sh"

    - name: Identify the downloads
      id: downloads
      if: ${{ !cancelled() && inputs.cache == 'true' && steps.diff.outputs.downloads != '' }}
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/.github/action/digest.sh" "$RUNNER_TEMP/roster-downloads/public" .

    - uses: actions/cache/save@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      if: >-
        !cancelled() && steps.downloads.outcome == 'success' &&
        steps.restored.outputs.cache-matched-key != format('roster-public-downloads-{0}', steps.downloads.outputs.digest)
      with:
        path: ${{ runner.temp }}/roster-downloads/public
        key: roster-public-downloads-${{ steps.downloads.outputs.digest }}
