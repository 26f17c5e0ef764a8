// Package roundtrip_test shows that a defaulting webhook which sets no default is not idle.
package roundtrip_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/hunt"
	"github.com/unhook/unhook/spec/inprocess"
	"github.com/unhook/unhook/spec/spectest"
)

func TestRemovingTheWebhookChangesWhatTheGapsSay(t *testing.T) {
	spectest.RunFile(t, ".", inprocess.Engine{})
}

func TestAHuntNamesTheOneCause(t *testing.T) {
	suite, err := spec.Load(".")
	if err != nil {
		t.Fatal(err)
	}
	suite.Gaps = nil

	report, err := hunt.Run(t.Context(), suite, inprocess.Engine{}, hunt.Options{Seed: 1, Tries: 100})
	if err != nil {
		t.Fatal(err)
	}

	if len(report.Findings) != 1 || report.Findings[0].Topic != "round-trip" {
		t.Fatalf("want the round trip alone, got %+v", report.Findings)
	}
	for _, field := range []string{"spec.amiSelectorTerms", "spec.subnetSelectorTerms", "spec.tags", "rootVolume"} {
		also := report.Findings[0].Also
		if !slices.ContainsFunc(also, func(title string) bool { return strings.Contains(title, field) }) {
			t.Errorf("%s is not among %q", field, also)
		}
	}
}
