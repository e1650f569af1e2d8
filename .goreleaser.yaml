# `make dist` and `make release` run this, and set its variables.
version: 2
project_name: roster

builds:
  - &build
    id: linux-amd64
    targets: [linux_amd64]
    skip: '{{ not (contains .Env.PLATFORMS "linux/amd64") }}'
    main: ./cmd/roster
    env: [CGO_ENABLED=0]
    flags: [-trimpath]
    ldflags: ["{{ .Env.LDFLAGS }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"
  - {<<: *build, id: linux-arm64, targets: [linux_arm64], skip: '{{ not (contains .Env.PLATFORMS "linux/arm64") }}'}
  - {<<: *build, id: darwin-amd64, targets: [darwin_amd64], skip: '{{ not (contains .Env.PLATFORMS "darwin/amd64") }}'}
  - {<<: *build, id: darwin-arm64, targets: [darwin_arm64], skip: '{{ not (contains .Env.PLATFORMS "darwin/arm64") }}'}

# The action and the GitLab job download these by name.
archives:
  - name_template: "roster_{{ .Env.VERSION }}_{{ .Os }}_{{ .Arch }}"
    files: [LICENSE, plugin.yaml, deploy]

checksum:
  name_template: checksums.txt

sboms:
  - artifacts: archive
    documents: ["${artifact}.spdx.json"]
    args: ["$artifact", "--output", "spdx-json=$document"]
    env: [SYFT_FILE_METADATA_CATALOGER_ENABLED=true, SYFT_CHECK_FOR_APP_UPDATE=false]

# The checksums cover every archive and SBOM. The signature names the workflow, its tag and its commit.
signs:
  - artifacts: checksum
    cmd: cosign
    signature: "${artifact}.sigstore.json"
    args: [sign-blob, "--bundle=${signature}", --yes, "${artifact}"]

dockers:
  - &image
    id: amd64
    goarch: amd64
    use: buildx
    image_templates: ["{{ .Env.IMAGE }}:{{ .Env.VERSION }}-amd64"]
    extra_files: [LICENSE, plugin.yaml, go.mod, go.sum]
    build_flag_templates:
      - --platform=linux/amd64
      - --build-arg=BINARY=released
      - "--label=org.opencontainers.image.source={{ .Env.REPOSITORY }}"
  - <<: *image
    id: arm64
    goarch: arm64
    image_templates: ["{{ .Env.IMAGE }}:{{ .Env.VERSION }}-arm64"]
    build_flag_templates:
      - --platform=linux/arm64
      - --build-arg=BINARY=released
      - "--label=org.opencontainers.image.source={{ .Env.REPOSITORY }}"

docker_manifests:
  - name_template: "{{ .Env.IMAGE }}:{{ .Env.VERSION }}"
    image_templates: ["{{ .Env.IMAGE }}:{{ .Env.VERSION }}-amd64", "{{ .Env.IMAGE }}:{{ .Env.VERSION }}-arm64"]

docker_signs:
  - artifacts: manifests
    args: [sign, --yes, "${artifact}@${digest}"]

snapshot:
  version_template: "{{ .Env.VERSION }}"

changelog:
  disable: true

release:
  prerelease: auto
  header: |
    The sidecar image is `{{ .Env.IMAGE }}:{{ .Tag }}`.
    Read the [changelog]({{ .Env.REPOSITORY }}/blob/{{ .Tag }}/CHANGELOG.md) before you upgrade.
