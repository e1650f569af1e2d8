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
      # Each layer imports only the layers above it in this list. docs/architecture.md describes them.
      rules:
        core: # and the generator's public model. They use no environment, clock, network or other process.
          list-mode: lax
          files: ["**/internal/core/**", "**/generator/{diag,fleet}/**", "!$test"]
          allow: [net/url, github.com/argocd-roster/roster/internal/core, github.com/argocd-roster/roster/generator/diag, github.com/argocd-roster/roster/generator/fleet, github.com/argocd-roster/roster/schemas]
          deny:
            - &later {pkg: github.com/argocd-roster/roster, desc: that package is in a later layer}
            - &os {pkg: os, desc: the generator reads an fs.FS and nothing else}
            - &net {pkg: net, desc: the generator works offline}
            - &syscall {pkg: syscall, desc: the generator reads an fs.FS and nothing else}
            - &rand {pkg: math/rand, desc: the same input gives the same bytes}
            - &cryptoRand {pkg: crypto/rand, desc: the same input gives the same bytes}
        generator:
          list-mode: lax
          files: ["**/generator/**", "!$test"]
          allow: [net/url, github.com/argocd-roster/roster/internal/core, github.com/argocd-roster/roster/generator]
          deny: [*later, *os, *net, *syscall, *rand, *cryptoRand]
        repo:
          list-mode: lax
          files: ["**/internal/repo/**", "!$test"]
          deny:
            - &engine {pkg: github.com/argocd-roster/roster/internal/engine, desc: that package is in a later layer}
            - &chart {pkg: github.com/argocd-roster/roster/internal/chart, desc: that package is in a later layer}
            - &kube {pkg: github.com/argocd-roster/roster/internal/kube, desc: that package is in a later layer}
            - &hub {pkg: github.com/argocd-roster/roster/internal/hub, desc: that package is in a later layer}
            - &plan {pkg: github.com/argocd-roster/roster/internal/plan, desc: that package is in a later layer}
            - &command {pkg: github.com/argocd-roster/roster/internal/command, desc: that package is in a later layer}
            - &report {pkg: github.com/argocd-roster/roster/internal/report, desc: that package is in a later layer}
            - &cli {pkg: github.com/argocd-roster/roster/internal/cli, desc: that package is in a later layer}
            - &testutil {pkg: github.com/argocd-roster/roster/internal/testutil, desc: that package is in a later layer}
        engine:
          list-mode: lax
          files: ["**/internal/engine/**", "!$test"]
          deny: [*chart, *kube, *hub, *plan, *command, *report, *cli, *testutil]
        chart:
          list-mode: lax
          files: ["**/internal/chart/**", "!$test"]
          deny: [*kube, *hub, *plan, *command, *report, *cli, *testutil]
        kube:
          list-mode: lax
          files: ["**/internal/kube/**", "!$test"]
          deny: [*hub, *plan, *command, *report, *cli, *testutil, *os]
        hub:
          list-mode: lax
          files: ["**/internal/hub/**", "!$test"]
          deny: [*plan, *command, *report, *cli, *testutil]
        plan:
          list-mode: lax
          files: ["**/internal/plan/**", "!$test"]
          deny: [*command, *report, *cli, *testutil]
        command:
          list-mode: lax
          files: ["**/internal/command/**", "!$test"]
          deny: [*report, *cli, *testutil]
        report:
          list-mode: lax
          files: ["**/internal/report/**", "!$test"]
          deny: [*cli, *testutil]
        cli:
          list-mode: lax
          files: ["**/internal/cli/**", "!$test"]
          deny: [*testutil]
        stages:
          list-mode: lax
          files: ["**/generator/internal/**", "**/generator/fleet/**", "**/generator/diag/**"]
          deny:
            - {pkg: github.com/argocd-roster/roster/generator/internal, desc: stages meet only in the fleet model}
        flags:
          list-mode: lax
          files: ["$all", "!**/internal/cli/**", "!**/cmd/roster/**"]
          deny:
            - {pkg: github.com/spf13/cobra, desc: only the command line knows about flags}

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
