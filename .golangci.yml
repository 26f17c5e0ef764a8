version: "2"
run:
  tests: true
linters:
  default: standard
  enable: [errorlint, ginkgolinter, misspell, revive, unconvert]
  settings:
    # Ginkgo and Gomega are written to be imported with a dot.
    staticcheck:
      dot-import-whitelist: [github.com/onsi/ginkgo/v2, github.com/onsi/gomega]
    revive:
      enable-default-rules: true
      rules:
        - name: dot-imports
          arguments: [{allowedPackages: [github.com/onsi/ginkgo/v2, github.com/onsi/gomega]}]
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
