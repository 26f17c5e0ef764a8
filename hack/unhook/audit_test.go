package main_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/unhook/unhook/spec"
)

// storedKiln is an item of a cluster's export, on one line.
func storedKiln(name, fields string) string {
	return fmt.Sprintf("- {apiVersion: pottery.example.com/v1, kind: Kiln, metadata: {name: %s, namespace: yard, "+
		"uid: 1b4e28ba-2fa1-41d2-883f-0016d3cca427, resourceVersion: '7', generation: 3, "+
		"creationTimestamp: '2024-01-01T00:00:00Z', finalizers: [example.com/ash], "+
		"managedFields: [{manager: kubectl}]}, spec: {fuel: gas, %s}, status: {firing: true}}\n", name, fields)
}

func TestAuditFindsObjectsThatWouldGetStuck(t *testing.T) {
	t.Parallel()

	export := "apiVersion: v1\nitems:\n" +
		storedKiln("hot", "heat: 2000, shelves: 3") +
		"- {apiVersion: v1, kind: ConfigMap, metadata: {name: other}}\n" +
		storedKiln("cool", "shelves: 3") +
		"kind: List\n"

	// Only CRD rules ratchet: they let an unchanged fault through, and a webhook or a policy does not.
	for _, test := range []struct {
		engine string
		edits  []edit
		// The targets that refuse to create the hot kiln, and to update it, each with its layer.
		create, update string
	}{
		{
			engine: "inprocess",
			create: "webhook/webhook cel/cel policy/policy", update: "webhook/webhook policy/policy",
		},
		{
			// One server has both the CRD's rules and the webhook, which is asked after them.
			engine: "envtest",
			edits:  []edit{withoutCEL, withoutPolicy, {"unhook.yaml", "    stripCEL: true\n", ""}},
			create: "webhook/cel", update: "webhook/webhook",
		},
	} {
		t.Run(test.engine, func(t *testing.T) {
			t.Parallel()

			cmd := unhookCommand(kilns(t, test.edits...), "audit", "-f", "-", "-o", "json", "--engine", test.engine)
			cmd.Stdin = strings.NewReader(export)
			run := finish(t, cmd).want(t, 1, "judged 2 of 3 objects", "1 ConfigMap")
			report := decode[spec.Report](t, run.stdout)

			want := []string{
				"stdin:3 Kiln yard/hot: create " + test.create,
				"stdin:3 Kiln yard/hot: unchanged update " + test.update,
				"stdin:3 Kiln yard/hot: finalizer removal " + test.update,
				"stdin:3 Kiln yard/hot: status write",
				"stdin:3 Kiln yard/hot: deletion",
				"stdin:5 Kiln yard/cool: create",
				"stdin:5 Kiln yard/cool: unchanged update",
				"stdin:5 Kiln yard/cool: finalizer removal",
				"stdin:5 Kiln yard/cool: status write",
				"stdin:5 Kiln yard/cool: deletion",
			}
			if diff := cmp.Diff(want, refusals(report)); diff != "" {
				t.Errorf("the refusals differ (-want +got):\n%s", diff)
			}

			for _, finding := range report.Findings {
				if finding.Kind == "changed" {
					t.Errorf("what the server sets is reported as a change: %s", finding.Message)
				}
			}
		})
	}
}

// refusals returns a line for each case, which ends with the targets that did not accept it.
func refusals(report spec.Report) []string {
	var lines []string
	for _, c := range report.Cases {
		line := fmt.Sprintf("%s %s", c.Position, c.Name)
		for _, target := range report.Targets {
			if outcome := c.Outcomes[target.Name]; outcome.Verdict != spec.Accepted {
				line += fmt.Sprintf(" %s/%s", target.Name, outcome.Layer)
			}
		}
		lines = append(lines, line)
	}
	return lines
}
