VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo devel)
BUILD   := CGO_ENABLED=0 go build -trimpath -ldflags '-s -w -X main.version=$(VERSION)'

.PHONY: build test golden lint conformance e2e schemas

build: ## bin/roster
	$(BUILD) -o bin/roster ./cmd/roster

test: ## the unit and command tests; needs only Go and git
	go test ./...

golden: ## rewrite the expected outputs, the generated docs and the roster's schemas
	UPDATE_GOLDEN=1 go test -count=1 ./internal/schema
	UPDATE_GOLDEN=1 go test -count=1 ./...

# These install the real programs that they need; see docs/testing.md.
lint conformance e2e schemas:
	$(MAKE) -C test $@
