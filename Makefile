VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo devel)
# Where this copy of Roster lives on GitHub. The release, the image and `roster init --ci` name it.
GITHUB_SERVER_URL ?= https://github.com
GITHUB_REPOSITORY ?= argocd-roster/roster
REPOSITORY := $(GITHUB_SERVER_URL)/$(GITHUB_REPOSITORY)
IMAGE      ?= ghcr.io/$(shell echo '$(GITHUB_REPOSITORY)' | tr A-Z a-z)
PLATFORMS  ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64

# The Dockerfile repeats the version.
LINK  := -s -w -X main.version=$(VERSION) -X main.repository=$(REPOSITORY) -X main.commit=$(shell git rev-parse HEAD 2>/dev/null)
FLAGS := -trimpath -ldflags '$(LINK)'

.PHONY: build install dist release releaser vulncheck test race limits fuzz golden lint conformance renderers hub e2e schemas schemas-check bench

build: ## bin/roster
	CGO_ENABLED=0 go build $(FLAGS) -o bin/roster ./cmd/roster

install: ## roster in GOBIN, by default ~/go/bin
	CGO_ENABLED=0 go install $(FLAGS) ./cmd/roster

ROSTER_TOOLS ?= $(HOME)/.cache/roster-tools
GORELEASER := PATH="$(ROSTER_TOOLS)/releaser/bin:$$PATH" VERSION='$(VERSION)' LDFLAGS='$(LINK)' PLATFORMS='$(PLATFORMS)' \
	REPOSITORY='$(REPOSITORY)' IMAGE='$(IMAGE)' goreleaser release --clean --timeout=60m
# Signing needs a workflow's identity. With SKIP=sign, Docker builds the images too.
SKIP ?= sign,docker

dist: releaser ## a snapshot of a release in dist/: an archive and an SBOM for each of PLATFORMS, and checksums.txt
	$(GORELEASER) --snapshot --skip=$(SKIP)

release: releaser ## builds, signs and publishes the tag that is checked out; the workflow Release runs it
	$(GORELEASER)

vulncheck: ## known vulnerabilities in the code that the binary can reach
	go run golang.org/x/vuln/cmd/govulncheck@v1.10.0 $(VULNFLAGS) ./...

# The tests are built as the release is, which shares its build cache and links faster. `make lint` runs go vet.
# They run git and roster as programs, so go test's cache cannot see everything that they read.
GOTEST := CGO_ENABLED=0 go test -trimpath -vet=off -count=1

# With -o, go test keeps the test programs, and links again only those that changed.
test: ## the unit and command tests; needs only Go and git
	$(GOTEST) -ldflags '-s -w' -o bin/tests/ ./...

# The packages whose goroutines share caches, workers or downloads. diff's tests run the whole tree.
SHARING := ./generator ./internal/chart ./internal/command/diff ./internal/engine/worker ./internal/hub/... ./internal/repo/...

race: ## their tests under the race detector; needs a C compiler
	CGO_ENABLED=1 go test -trimpath -vet=off -count=1 -race $(SHARING)
	CGO_ENABLED=1 go test -trimpath -vet=off -count=1 -race -run TestLSP ./internal/cli

limits: ## inputs near and past the limits, and simultaneous runs, which take too long for `make test`
	$(GOTEST) -timeout=40m -tags limits -run 'TestPastALimit|TestWithinTheLimits|TestSimultaneous' ./internal/cli ./internal/engine/worker

FUZZTIME ?= 1m
# By default, shrinking one new input may take a minute, in which nothing else is tried.
FUZZ     := go test -run '^$$' -fuzztime $(FUZZTIME) -fuzzminimizetime 10x -fuzz

fuzz: ## each fuzzer for FUZZTIME
	$(FUZZ) FuzzGenerate ./generator
	$(FUZZ) FuzzImport ./internal/command/importer
	$(FUZZ) FuzzEvaluate ./internal/hub/appset
	$(FUZZ) FuzzValue ./internal/core/mask

bench: build ## Roster beside `helm template`
	$(MAKE) -C test bench

golden: ## rewrite the expected outputs, the generated docs and the roster's schemas
	UPDATE_GOLDEN=1 $(GOTEST) ./internal/core/schema
	UPDATE_GOLDEN=1 $(GOTEST) ./...

# These install the real programs that they need; see docs/architecture.md.
lint conformance renderers hub e2e schemas schemas-check releaser:
	$(MAKE) -C test $@
