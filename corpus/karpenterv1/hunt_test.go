package karpenterv1_test

import (
	"testing"

	"github.com/unhook/unhook/spec/hunt"
	"github.com/unhook/unhook/spec/inprocess"
)

func TestHuntFindsNothingUndeclared(t *testing.T) {
	report, err := hunt.Run(t.Context(), load(t), inprocess.Engine{}, hunt.Options{Seed: 1, Tries: 1000})
	if err != nil {
		t.Fatal(err)
	}

	for _, problem := range report.Problems {
		t.Error(problem)
	}

	for _, finding := range report.Findings {
		t.Errorf("%s\nobject: %s\nold object: %s", finding.Name, finding.Object, finding.OldObject)
	}
}
