# Checks that need more than Go: other programs, or upstream modules that the
# shipped binary does not depend on. Each target installs what it needs under
# ROSTER_TOOLS, outside the checkout.

ROSTER_TOOLS ?= $(HOME)/.cache/roster-tools
export ROSTER_TOOLS

# Further flags for `go test`, such as TESTFLAGS='-v -run TestHub'.
TESTFLAGS ?=
# Further flags for the benchmark, such as BENCHFLAGS='-only render -charts DIR'.
BENCHFLAGS ?=

# Each line is one conda-forge environment, installed in ROSTER_TOOLS/<name>.
packages.kubernetes    := etcd=3.4.16 kubernetes-server=1.34.3 kubernetes-client=1.34.3
packages.services      := vault=2.0.1 redis-server=8.8.0
packages.argocd-3.4.3  := argocd-cli=3.4.3
packages.argocd-2.12.3 := argocd-cli=2.12.3
packages.helm-4        := kubernetes-helm=4.2.0 kustomize=5.8.1
packages.helm-3        := kubernetes-helm=3.19.0
packages.jq            := jq=1.8.2
packages.opentofu      := opentofu=1.11.5
packages.linters       := golangci-lint=2.12.2 actionlint=1.7.12 shellcheck=0.11.0
packages.releaser      := goreleaser=2.11.2 syft=1.44.0 cosign=3.0.4
packages.editors       := nvim=0.12.2 helix=25.07.1
packages.node          := nodejs=24.16.0
environments := kubernetes services argocd-3.4.3 argocd-2.12.3 helm-4 helm-3 jq opentofu linters releaser editors node

# Each line is one package from npm, installed in ROSTER_TOOLS/<name>.
npm.editor   := yaml-language-server@1.25.0
npm.renovate := renovate@44.121.2

# Every module with Go files of its own; eso only pins a program.
modules := .. schemagen conformance eso2 e2e bench

.PHONY: tools bench schemas schemas-check conformance renderers hub e2e lint eso editor renovate registry buildah chromium $(environments)

tools: $(environments) eso editor renovate registry buildah chromium

schemas:
	go -C schemagen run . -dir ../../schemas

schemas-check:
	go -C schemagen test $(TESTFLAGS) ./...
	go -C schemagen run . -dir ../../schemas -check

# These build the binary themselves, so go test's cache cannot see a change to it.
conformance:
	go -C eso2 test -count=1 $(TESTFLAGS) ./...
	go -C conformance test -count=1 -timeout=40m $(TESTFLAGS) ./...

E2E := go -C e2e test -count=1 -p=1 -timeout=90m

# Charts and sources, against Helm, Kustomize and Argo CD's repo server.
renderers: kubernetes services argocd-3.4.3 helm-4 helm-3
	$(E2E) -run '^(TestChartsMatchHelm|TestChartSymlinksStayInTheRepository|TestSources)$$' $(TESTFLAGS) .

# The main job on one hub: from a commit, through the sidecar and ESO, to a workload.
hub: kubernetes services argocd-3.4.3 helm-3 eso
	$(E2E) -run '^TestHub$$' $(TESTFLAGS) .

e2e: tools
	PATH="$(ROSTER_TOOLS)/node/bin:$$PATH" $(E2E) $(TESTFLAGS) ./...

# The root Makefile builds the binary first.
bench: helm-4 services argocd-3.4.3
	go -C bench run . -roster "$(CURDIR)/../bin/roster" -tools "$(ROSTER_TOOLS)" $(BENCHFLAGS)

# GOGC trades memory for time in the compiler and the linters.
lint: linters
	@set -e; for module in $(modules); do \
		echo "lint $$module"; \
		(cd $$module; export GOGC=400; go vet ./...; \
		 "$(ROSTER_TOOLS)/linters/bin/golangci-lint" run --allow-serial-runners --config "$(CURDIR)/../.golangci.yml" ./...); \
	done
	cd .. && "$(ROSTER_TOOLS)/linters/bin/shellcheck" .ci/run .github/action/*.sh test/e2e/testdata/bin/* test/e2e/install/testdata/*/*
	cd .. && "$(ROSTER_TOOLS)/linters/bin/actionlint" -shellcheck "$(ROSTER_TOOLS)/linters/bin/shellcheck"

# The stamp holds the package list: a changed pin or an interrupted install starts afresh.
$(environments):
	@set -e; prefix="$(ROSTER_TOOLS)/$@"; \
	if [ "$$(cat "$$prefix/.packages" 2>/dev/null)" != "$(packages.$@)" ]; then \
		command -v micromamba >/dev/null || { \
			echo "micromamba is not on PATH. Install it: it fetches $(packages.$@) from conda-forge." >&2; exit 1; }; \
		echo "installing $(packages.$@) in $$prefix"; \
		rm -rf "$$prefix"; \
		micromamba create -q -y -p "$$prefix" --override-channels -c conda-forge $(packages.$@); \
		echo "$(packages.$@)" >"$$prefix/.packages"; \
	fi

# conda-forge has no External Secrets Operator, so it is built from its Go module. Without optimisation, that is faster.
eso:
	@set -e; prefix="$(ROSTER_TOOLS)/eso"; \
	if ! cmp -s eso/go.mod "$$prefix/.go.mod"; then \
		echo "building the External Secrets Operator in $$prefix (minutes, once)"; \
		GOGC=400 go -C eso build -gcflags='all=-N -l -dwarf=false' -ldflags='-s -w' \
			-o "$$prefix/bin/external-secrets" github.com/external-secrets/external-secrets; \
		cp eso/go.mod "$$prefix/.go.mod"; \
	fi

editor renovate: node
	@set -e; prefix="$(ROSTER_TOOLS)/$@"; \
	if [ "$$(cat "$$prefix/.packages" 2>/dev/null)" != "$(npm.$@)" ]; then \
		echo "installing $(npm.$@) in $$prefix"; \
		rm -rf "$$prefix"; \
		PATH="$(ROSTER_TOOLS)/node/bin:$$PATH" \
			npm install --global --prefix "$$prefix" --ignore-scripts --no-audit --no-fund $(npm.$@); \
		echo "$(npm.$@)" >"$$prefix/.packages"; \
	fi

# Debian's OCI registry. It is only unpacked, because installing it would start a service.
registry:
	@set -e; prefix="$(ROSTER_TOOLS)/registry"; \
	if [ ! -x "$$prefix/bin/docker-registry" ]; then \
		command -v apt-get >/dev/null || { echo "apt-get is not on PATH. Put docker-registry in $$prefix/bin." >&2; exit 1; }; \
		echo "installing docker-registry in $$prefix"; \
		sudo=; [ "$$(id -u)" = 0 ] || sudo=sudo; \
		$$sudo apt-get update -q; \
		rm -rf "$$prefix"; mkdir -p "$$prefix"; cd "$$prefix"; \
		apt-get download -q docker-registry; \
		dpkg-deb --extract docker-registry_*.deb .; \
		ln -s usr/bin bin; \
	fi

# The programs that are installed outside ROSTER_TOOLS, since they depend on the system's settings and libraries.
buildah chromium:
	@set -e; if ! command -v $@ >/dev/null; then \
		command -v apt-get >/dev/null || { echo "$@ is not on PATH. Install it." >&2; exit 1; }; \
		sudo=; [ "$$(id -u)" = 0 ] || sudo=sudo; \
		$$sudo apt-get update -q; \
		$$sudo env DEBIAN_FRONTEND=noninteractive apt-get install -q -y --no-install-recommends $@; \
	fi
