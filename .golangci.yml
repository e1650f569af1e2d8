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
            - &foundations "**/internal/{address,cloudlogin,credential,dnsname,document,esotext,finding,limit,parallel,pemtext,schema,source,standby,yamlout}/**"
            - "!$test"
          allow: [net/url]
          deny:
            - {pkg: os, desc: the generator reads an fs.FS and nothing else}
            - {pkg: net, desc: the generator works offline}
            - {pkg: syscall, desc: the generator reads an fs.FS and nothing else}
            - {pkg: math/rand, desc: the same input gives the same bytes}
            - {pkg: crypto/rand, desc: the same input gives the same bytes}
        # Each of these denies one layer to all that stand before it.
        before-generator:
          list-mode: lax
          files: [*foundations, "**/generator/{diag,fleet}/**", "!$test"]
          deny:
            - {pkg: github.com/argocd-roster/roster/generator$, desc: a later layer}
        before-evaluation:
          list-mode: lax
          files: [*foundations, "**/generator/**", "!$test"]
          deny:
            - {pkg: github.com/argocd-roster/roster/internal/appset, desc: a later layer}
            - {pkg: github.com/argocd-roster/roster/internal/chart, desc: a later layer}
            - {pkg: github.com/argocd-roster/roster/internal/helm, desc: a later layer}
            - {pkg: github.com/argocd-roster/roster/internal/registry, desc: a later layer}
            - {pkg: github.com/argocd-roster/roster/internal/templating, desc: a later layer}
            - {pkg: github.com/argocd-roster/roster/internal/unknown, desc: a later layer}
            - {pkg: github.com/argocd-roster/roster/internal/watchdog, desc: a later layer}
        before-files:
          list-mode: lax
          files: [*foundations, "**/generator/**", &evaluation "**/internal/{appset,chart,helm,registry,templating,unknown,watchdog}/**", "!$test"]
          deny:
            - {pkg: github.com/argocd-roster/roster/internal/gitfs, desc: a later layer}
            - {pkg: github.com/argocd-roster/roster/internal/safefile, desc: a later layer}
            - {pkg: github.com/argocd-roster/roster/internal/workspace, desc: a later layer}
        before-features:
          list-mode: lax
          files: [*foundations, "**/generator/**", *evaluation, "**/internal/{gitfs,safefile,workspace}/**", "!$test"]
          deny:
            - {pkg: github.com/argocd-roster/roster/internal/argoconfig, desc: a later layer}
            - {pkg: github.com/argocd-roster/roster/internal/failover, desc: a later layer}
            - {pkg: github.com/argocd-roster/roster/internal/importer, desc: a later layer}
            - {pkg: github.com/argocd-roster/roster/internal/live, desc: a later layer}
            - {pkg: github.com/argocd-roster/roster/internal/plan, desc: a later layer}
            - {pkg: github.com/argocd-roster/roster/internal/preview, desc: a later layer}
            - {pkg: github.com/argocd-roster/roster/internal/sidecar, desc: a later layer}
        before-output:
          list-mode: lax
          files: ["**/{generator,internal}/**", "!**/internal/{cli,outdir,report}/**", "!$test"]
          deny:
            - {pkg: github.com/argocd-roster/roster/internal/outdir, desc: a later layer}
            - {pkg: github.com/argocd-roster/roster/internal/report, desc: a later layer}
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
