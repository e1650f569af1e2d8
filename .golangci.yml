version: "2"

run:
  build-tags: [limits]

formatters:
  enable: [gofmt]

linters:
  default: standard
  enable: [depguard, errorlint, gocritic, misspell, nolintlint, revive, unconvert, unparam]
  exclusions:
    presets: [std-error-handling]
  settings:
    depguard:
      # Data flows one way; docs/architecture.md has the map.
      rules:
        pure: # no environment, clock, network or other process
          list-mode: lax
          files:
            - "**/generator/**"
            - "**/internal/{address,credential,dnsname,document,esotext,finding,limit,parallel,pemtext,schema,source,yamlout}/**"
            - "!$test"
          allow: [net/url]
          deny:
            - {pkg: os, desc: the generator reads an fs.FS and nothing else}
            - {pkg: net, desc: the generator works offline}
            - {pkg: syscall, desc: the generator reads an fs.FS and nothing else}
            - {pkg: math/rand, desc: the same input gives the same bytes}
            - {pkg: crypto/rand, desc: the same input gives the same bytes}
        foundations:
          list-mode: lax
          files: ["**/internal/{address,credential,dnsname,document,esotext,finding,limit,parallel,pemtext,schema,source,yamlout}/**", "!$test"]
          allow:
            - github.com/argocd-roster/roster/generator/diag
            - github.com/argocd-roster/roster/schemas
            - github.com/argocd-roster/roster/internal/finding
            - github.com/argocd-roster/roster/internal/limit
            - github.com/argocd-roster/roster/internal/parallel
            - github.com/argocd-roster/roster/internal/source
          deny:
            - {pkg: github.com/argocd-roster/roster, desc: a foundation knows nothing of what is built on it}
        generator:
          list-mode: lax
          files: ["**/generator/**", "!$test"]
          allow:
            - github.com/argocd-roster/roster/internal/address
            - github.com/argocd-roster/roster/internal/cloudlogin
            - github.com/argocd-roster/roster/internal/credential
            - github.com/argocd-roster/roster/internal/dnsname
            - github.com/argocd-roster/roster/internal/document
            - github.com/argocd-roster/roster/internal/esotext
            - github.com/argocd-roster/roster/internal/finding
            - github.com/argocd-roster/roster/internal/limit
            - github.com/argocd-roster/roster/internal/parallel
            - github.com/argocd-roster/roster/internal/pemtext
            - github.com/argocd-roster/roster/internal/schema
            - github.com/argocd-roster/roster/internal/source
            - github.com/argocd-roster/roster/internal/standby
          deny:
            - {pkg: github.com/argocd-roster/roster/internal, desc: the generator stands on the foundations alone}
        stages:
          list-mode: lax
          files: ["**/generator/internal/**", "**/generator/fleet/**", "**/generator/diag/**"]
          deny:
            - {pkg: github.com/argocd-roster/roster/generator/internal, desc: stages meet only in the fleet model}
        flags:
          list-mode: lax
          files: ["$all", "!**/internal/cli/**", "!**/cmd/roster/**"]
          deny:
            - {pkg: github.com/spf13/cobra, desc: only the command line knows of flags}
            - {pkg: github.com/argocd-roster/roster/internal/cli, desc: nothing stands on the command line}

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
