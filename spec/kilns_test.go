package spec_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/unhook/unhook/internal/fixture"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/inprocess"
)

// kilns returns the fixture's suite, which holds. Its targets are webhook, cel and policy. The
// webhook is served in this process, and at /default lets everything through unchanged.
func kilns(t *testing.T) *spec.Suite {
	t.Helper()

	suite, err := spec.Load("../internal/fixture/project")
	if err != nil {
		t.Fatal(err)
	}

	paths := http.NewServeMux()
	paths.Handle("/validate", fixture.Webhook(1300))
	paths.HandleFunc("/default", allow)
	suite.Targets[0].Webhook = &spec.Webhook{Handler: paths}

	return suite
}

func allow(w http.ResponseWriter, r *http.Request) {
	var review struct{ Request struct{ UID string } }
	_ = json.NewDecoder(r.Body).Decode(&review)

	w.Header().Set("Content-Type", "application/json")
	_, _ = fmt.Fprintf(w, `{"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview",
		"response": {"uid": %q, "allowed": true}}`, review.Request.UID)
}

// edited returns a file of the fixture, with each old text replaced by the new one that follows it.
func edited(name string, oldAndNew ...string) spec.Manifest {
	text := strings.NewReplacer(oldAndNew...).Replace(fixture.Files()[name])
	return spec.Manifest{Path: name, Data: []byte(text)}
}

// defaulter is the registration of a mutating webhook, named defaults.pottery.example.com.
func defaulter() spec.Manifest {
	return edited("webhook.yaml",
		"Validating", "Mutating", "kilns.pottery", "defaults.pottery", "/validate", "/default")
}

func run(t *testing.T, suite *spec.Suite) *spec.Report {
	t.Helper()

	report, err := spec.Run(t.Context(), suite, inprocess.Engine{})
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func only(suite *spec.Suite, name string) *spec.Suite {
	return suite.Filter(func(c spec.Case) bool { return c.Name == name })
}

// findings returns those of a kind, as "status target: message".
func findings(report *spec.Report, kind spec.FindingKind) []string {
	var lines []string
	for _, finding := range report.Findings {
		if finding.Kind == kind {
			lines = append(lines, fmt.Sprintf("%s %s: %s", finding.Status, finding.Target, finding.Message))
		}
	}
	return lines
}
