version: "2"
run:
  tests: true
  build-tags: [slow]
linters:
  default: standard
  enable: [errorlint, ginkgolinter, gocritic, lll, misspell, revive, unconvert]
  settings:
    # No call stands alone in an if's first clause.
    gocritic:
      disable-all: true
      enabled-checks: [initClause]
    lll:
      line-length: 120
      tab-width: 4
    staticcheck:
      # The defaults, less QF1008: it would shorten finding.Position.String() to finding.String().
      checks: [all, -ST1000, -ST1003, -ST1016, -ST1020, -ST1021, -ST1022, -QF1008]
      # Ginkgo and Gomega are written to be imported with a dot.
      dot-import-whitelist: [github.com/onsi/ginkgo/v2, github.com/onsi/gomega]
    revive:
      enable-default-rules: true
      rules:
        - name: dot-imports
          arguments: [{allowedPackages: [github.com/onsi/ginkgo/v2, github.com/onsi/gomega]}]
  exclusions:
    generated: strict
    # These lines cannot be broken.
    rules:
      # A marker.
      - linters: [lll]
        source: '^\s*// \+kubebuilder:'
      # A comment that is one URL.
      - linters: [lll]
        source: '^\s*// https?://\S+$'
      # In a test, a line within a raw string: gofmt starts no line of code with a space.
      - linters: [lll]
        path: '_test\.go$'
        source: '^ +\S'
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
