VERSION   ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo unknown)
BUILD     := CGO_ENABLED=0 go
FLAGS     := -trimpath -ldflags '-s -w -X main.version=$(VERSION)'
PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64

# The linters are built apart, so that their dependencies stay out of go.mod.
LINT_VERSION := v2.15.0
LINT         := .build/golangci-lint-$(LINT_VERSION)/golangci-lint
APIDIFF_VERSION := v0.0.0-20261121134650-e1094eeca1b5
APIDIFF         := .build/apidiff-$(APIDIFF_VERSION)/apidiff
# The exported names of the last release, kept as a file so that a shallow clone can check them.
RELEASED_API    := .ci/released.api

# The race detector needs a C compiler, which Go turns cgo off without.
RACE := $(if $(filter 1,$(shell go env CGO_ENABLED)),-race)

.PHONY: build demo install test test-forges lint api-check api-release fuzz dist accuracy bench docs clean

build:
	$(BUILD) build $(FLAGS) -o .build/mergelog ./cmd/mergelog

demo: build
	.build/mergelog --demo

install:
	$(BUILD) install $(FLAGS) ./cmd/mergelog

test:
	$(if $(RACE),,@echo "no C compiler: testing without the race detector")
	go test $(RACE) ./...
	go test ./gitsrc -run TestTheCacheNeverChangesTheResult -steps 150

# Needs GITEA, a Gitea binary, and GITHUB_SCHEMA, GitHub's schema.graphql; see docs/sync.md.
test-forges:
	go test -tags forges -count=1 -timeout 30m -run '^TestForge' ./...

lint: api-check $(LINT)
	$(LINT) run

$(LINT):
	GOBIN="$(CURDIR)/$(dir $(LINT))" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(LINT_VERSION)

# apidiff succeeds whatever it finds, and names every internal package that it skips.
api-check: $(APIDIFF)
	@report=$$($(APIDIFF) -m -incompatible $(RELEASED_API) mergelog 2>&1) || { echo "$$report"; exit 1; }; \
	if echo "$$report" | grep -v -e '^Ignoring internal package' -e '^$$'; then echo "these changes break the released API"; exit 1; fi

# Run at a release: what is exported now must keep working.
api-release: $(APIDIFF)
	GOFLAGS=-trimpath $(APIDIFF) -m -w $(RELEASED_API) mergelog

$(APIDIFF):
	GOBIN="$(CURDIR)/$(dir $(APIDIFF))" go install golang.org/x/exp/cmd/apidiff@$(APIDIFF_VERSION)

FUZZTIME ?= 2m
fuzz:
	@set -e; for file in $$(git grep -l '^func Fuzz' -- '*_test.go'); do \
		for target in $$(sed -n 's/^func \(Fuzz[A-Za-z]*\).*/\1/p' $$file); do \
			go test ./$$(dirname $$file) -run '^$$' -fuzz "^$$target$$" -fuzztime $(FUZZTIME); \
		done; \
	done

dist: build
	@set -e; for platform in $(PLATFORMS); do \
		os=$${platform%/*} arch=$${platform#*/}; \
		GOOS=$$os GOARCH=$$arch $(BUILD) build $(FLAGS) -o .build/stage/$$os-$$arch/ ./cmd/mergelog; \
	done
	go run ./cmd/internal/dist $(VERSION) .build/mergelog .build/stage .build/dist
	rm -r .build/stage

accuracy:
	@go run ./cmd/internal/accuracy "$(REPO)" "$(TRUTH)"

bench: build
	@go run ./cmd/internal/bench .build/mergelog "$(REPO)" "$(HUNT)"

# Regenerates the screenshot and the table of keys.
docs: build
	go run ./cmd/internal/screenshot .build/mergelog docs/screenshot.svg
	go test ./cmd/mergelog -run TestKeyTable -update

clean:
	rm -rf .build
