package main_test

import (
	"encoding/xml"
	"maps"
	"strings"
	"testing"

	"github.com/unhook/unhook/spec/matrix"
)

// The golden files have the matrix of a live webhook, and of a policy that is not served.
func TestMatrixOnRealServers(t *testing.T) {
	t.Parallel()

	// No server before 1.29 knows quantity().
	dir := kilns(t, edit{"crd.yaml", "rule: self <= 1300", `rule: "self <= quantity('1300').asInteger()"`})

	// A recorded baseline needs no server.
	unhook(t, dir, "record", "--to", "webhook.json").want(t, 0)
	must(t, files{"unhook.yaml": `cases: [cases]
compare: errors
targets:
  - {name: webhook, recording: webhook.json}
  - {name: cel, manifests: [crd.yaml]}
`}.writeTo(dir))

	args := []string{"check", "--kubernetes", "1.34,1.23,1.25"}
	for _, format := range []string{"json", "junit", "markdown", "github"} {
		args = append(args, "--report", format+"="+format+".out")
	}
	run := unhook(t, dir, args...).want(t, 1, "cel can replace webhook from Kubernetes 1.34.")

	wantIn(t, strings.Join(strings.Fields(run.stdout), " "),
		"1.23 holds rules silently dropped 1.25 holds CRD refused 1.34 holds holds")
	wantIn(t, read(t, dir, "markdown.out"),
		"## unhook: FAIL", "| 1.25 | holds | CRD refused |", "quantity")
	wantIn(t, read(t, dir, "github.out"), "::error file=crd.yaml,line=1,", "on 1.23", "from Kubernetes 1.34")

	report := decode[struct {
		Matrix []matrix.Target
		Cases  []struct{ Kubernetes, Status string }
	}](t, read(t, dir, "json.out"))
	if since := report.Matrix[1].Since; since != "1.34" {
		t.Errorf("cel holds since %q, want 1.34", since)
	}

	statuses := map[string]int{}
	for _, c := range report.Cases {
		statuses[c.Kubernetes+" "+c.Status]++
	}
	want := map[string]int{"1.23 fail": 2, "1.23 pass": 3, "1.25 pass": 5, "1.34 pass": 5}
	if !maps.Equal(statuses, want) {
		t.Errorf("the cases are %v, want %v", statuses, want)
	}

	// Two cases and the finding fail on 1.23. What does not start is no error.
	var junit struct {
		Failures int `xml:"failures,attr"`
		Errors   int `xml:"errors,attr"`
	}
	must(t, xml.Unmarshal([]byte(read(t, dir, "junit.out")), &junit))
	if junit.Failures != 3 || junit.Errors != 0 {
		t.Errorf("JUnit has %+v, want 3 failures and no errors", junit)
	}
}
