.DEFAULT_GOAL := help
SHELL := bash

VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo unknown)
PLATFORMS ?= $(shell go env GOOS)/$(shell go env GOARCH)
KUBERNETES ?= 1.23,1.25,1.29,1.30,1.34

# Kustomize's library imports package plugin, which keeps the linker from dropping dead code. unhook loads no plugin.
TAGS := kustomize_disable_go_plugin_support

# The lint target runs all of go vet. go test's share of it would analyse every dependency once more.
export GOFLAGS := $(shell go env GOFLAGS) -tags=$(TAGS) -vet=off

# The concurrent code, and the tests that drive it hardest.
RACE := ./spec ./spec/audit/... ./spec/spectest ./spec/specginkgo ./envtest/... \
	./internal/adapter ./internal/enginetest ./internal/pace ./internal/parallel ./internal/webhook/...

# The race detector needs every dependency compiled again, which is quicker with no debug tables and no inlining.
RACE_FLAGS := -race -gcflags='all=-dwarf=false -l'

.PHONY: help parity test test-all test-slow test-race test-modules test-browser picture build generate lint api cover hunt matrix exact bench dist

help: ## List these targets
	@awk -F ':.*## ' '/^[a-z]+:.*## / { printf "  %-13s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

parity: build ## Compare the webhook, the CEL CRDs and the policies, in process and on a real server
	bin/unhook check corpus --min 100
	bin/unhook check corpus --engine envtest

test: ## Run the tests, real servers included
	go test ./...

test-all: test test-slow test-race test-modules ## Run those, the slow ones, the race detector and the side modules

test-slow: ## Run the tests that compile knative
	go test -tags slow,$(TAGS) -timeout 20m -run Knative ./hack/unhook

# The race detector slows a server so much that two at once can time out, so the
# packages take turns. -p 1 would also compile on one core, so the build comes first.
test-race: ## Run the concurrent code under the race detector; it needs a C compiler
	go build $(RACE_FLAGS) ./envtest ./spec/...
	go test $(RACE_FLAGS) -p 1 -timeout 20m $(RACE)
	go test $(RACE_FLAGS) -p 1 -run 'TheSameSeed|APanic|Example' ./spec/hunt ./spec/cover

test-modules: ## Run the tests of the side modules
	go -C corpus/karpenterv1 test ./...

# The test cache does not see the command that these tests build.
test-browser: ## Test the HTML report in headless Chromium, from PATH or $CHROMIUM
	go -C hack/browser test -count 1 .

picture: ## Take the README's picture of the HTML report
	go -C hack/browser test -count 1 -run ThePicture . -picture $(CURDIR)/docs/page.png

build: ## Build bin/unhook
	go build -o bin/unhook ./hack/unhook

generate: ## Write the long CEL rules, CRDs, deep copies, chart copies and JSON Schemas
	go run ./hack/gencel
	hack/gen-apis
	hack/gen-deploy
	go run ./hack/genschemas

lint: ## Run go vet and golangci-lint on every module
	hack/lint

api: ## Fail on a change that breaks the released Go API
	hack/check-api

cover: build ## Fail unless every rejection of the webhook is accounted for, and a case pins every rule
	bin/unhook check corpus --min 100
	bin/unhook cover corpus --min 100

hunt: build ## Search briefly for differences that the corpus lacks
	bin/unhook hunt corpus --seed 1 --tries 2000

matrix: build ## Run the corpus on several versions of Kubernetes
	bin/unhook check corpus --kubernetes $(KUBERNETES)

exact: ## Build the server of go.mod's release, and hold the in-process engine to it word for word
	hack/build-servers bin/servers
	KUBEBUILDER_ASSETS=$(CURDIR)/bin/servers go test -count 1 -timeout 20m ./corpus -exact
	KUBEBUILDER_ASSETS=$(CURDIR)/bin/servers go test -count 1 -timeout 20m ./internal/enginetest
	KUBEBUILDER_ASSETS=$(CURDIR)/bin/servers go test -count 1 -timeout 20m ./envtest -run TheInProcessEngineRefuses -mixtures 5000

bench: ## Measure speed and memory, on a quiet machine
	go test -run '^$$' -bench . -benchtime 3000x ./spec/inprocess
	go test -p 1 -run '^$$' -bench . -benchtime 1x -timeout 30m ./internal/bench ./spec/hunt

dist: ## Build the command into dist/, for PLATFORMS such as "linux/amd64 darwin/arm64"
	@set -e; for platform in $(PLATFORMS); do \
		echo "dist/unhook-$${platform/\//-}"; \
		CGO_ENABLED=0 GOOS=$${platform%/*} GOARCH=$${platform#*/} go build -trimpath \
			-ldflags '-s -w -X main.version=$(VERSION)' -o dist/unhook-$${platform/\//-} ./hack/unhook; \
	done
