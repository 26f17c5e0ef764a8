package draft_test

import (
	"testing"

	"github.com/unhook/unhook/internal/scaffold/draft"
)

func TestFixtureFolder(t *testing.T) {
	for path, want := range map[string]string{
		"config/webhook":            "",
		"attest/latest":             "",
		"api/vat_test.go":           "",
		"config/test-values.yaml":   "",
		"api/test/e2e/crd.yaml":     "api/test",
		"Examples/vat.yaml":         "Examples",
		"config/overlays/e2e-older": "config/overlays/e2e-older",
		"integration_tests/crds":    "integration_tests",
	} {
		if got := draft.FixtureFolder(path); got != want {
			t.Errorf("FixtureFolder(%q) = %q, want %q", path, got, want)
		}
	}
}
