VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo devel)
# The Dockerfile repeats these.
FLAGS   := -trimpath -ldflags '-s -w -X main.version=$(VERSION)'

PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64
DIST      ?= dist
SHA256    := $(if $(shell command -v sha256sum),sha256sum,shasum -a 256)

.PHONY: build install dist test race limits fuzz golden lint conformance renderers hub e2e schemas schemas-check bench

build: ## bin/roster
	CGO_ENABLED=0 go build $(FLAGS) -o bin/roster ./cmd/roster

install: ## roster in GOBIN, by default ~/go/bin
	CGO_ENABLED=0 go install $(FLAGS) ./cmd/roster

dist: ## an archive for each of PLATFORMS, and checksums.txt, in DIST
	@set -e; mkdir -p "$(DIST)"; archives=; \
	stage=$$(mktemp -d); trap 'rm -rf "$$stage"' EXIT; cp LICENSE plugin.yaml "$$stage"; \
	for platform in $(PLATFORMS); do \
		os=$${platform%/*}; arch=$${platform#*/}; archive="roster_$(VERSION)_$${os}_$$arch.tar.gz"; \
		echo "$(DIST)/$$archive"; \
		CGO_ENABLED=0 GOOS=$$os GOARCH=$$arch go build $(FLAGS) -o "$$stage/roster" ./cmd/roster; \
		tar -czf "$(DIST)/$$archive" -C "$$stage" roster LICENSE plugin.yaml; \
		archives="$$archives $$archive"; \
	done; \
	cd "$(DIST)"; $(SHA256) $$archives >checksums.txt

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

# These install the real programs that they need; see docs/testing.md.
lint conformance renderers hub e2e schemas schemas-check:
	$(MAKE) -C test $@
