package karpenterv1_test

import (
	"encoding/json"
	"maps"
	"strings"
	"testing"

	"github.com/unhook/unhook/corpus/karpenterv1/baseline"
	"github.com/unhook/unhook/envtest"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/inprocess"
	"github.com/unhook/unhook/spec/spectest"
)

// The suite as the unhook command runs it, with the baseline as a program.
func TestCorpusInProcess(t *testing.T) {
	report := spectest.RunFile(t, "unhook.yaml", inprocess.Engine{})

	// The server hides a message that crashes behind one of its own, which names no field.
	for _, result := range report.Cases {
		for _, cause := range result.Outcomes["policies"].Errors {
			if strings.Contains(cause.Message, "failed expression") {
				t.Errorf("%s: a policy could not word its refusal: %s", result.Name, cause.Message)
			}
		}
	}
}

func TestCorpusOnARealServer(t *testing.T) {
	spectest.Run(t, load(t), envtest.Engine{})
}

// load returns the suite with the CRDs and the baseline taken from this process.
func load(t *testing.T) *spec.Suite {
	t.Helper()

	suite, err := spec.Load("unhook.yaml")
	if err != nil {
		t.Fatal(err)
	}

	for _, target := range suite.Targets {
		target.Manifests[0] = spec.Manifest{Path: "the released CRDs", Data: baseline.CRDs()}
	}

	suite.Targets[0].Webhook = &spec.Webhook{Handler: baseline.Handler()}
	return suite
}

// runMade holds the policies to the baseline on cases that are made in Go.
func runMade(t *testing.T, cases []spec.Case) *spec.Report {
	t.Helper()

	suite, err := load(t).Select("baseline", "policies")
	if err != nil {
		t.Fatal(err)
	}

	suite.Cases, suite.Partial = cases, true

	return spectest.Run(t, suite, inprocess.Engine{})
}

type fields = map[string]any

// pool returns a valid NodePool with more fields in its spec and its template's spec, and with labels.
func pool(poolSpec, node, labels fields) fields {
	nodeSpec := fields{
		"nodeClassRef": fields{"group": "karpenter.k8s.aws", "kind": "EC2NodeClass", "name": "workers"},
		"requirements": []fields{},
	}

	maps.Copy(nodeSpec, node)

	whole := fields{"template": fields{"metadata": fields{"labels": labels}, "spec": nodeSpec}}
	maps.Copy(whole, poolSpec)

	return fields{
		"apiVersion": "karpenter.sh/v1", "kind": "NodePool", "metadata": fields{"name": "batch"}, "spec": whole,
	}
}

// edit returns a case that changes one harmless field of a stored object, so
// that the CRD forgives the rest and only the baseline and the policies judge it.
func edit(t *testing.T, name string, object fields, expect spec.Verdict) spec.Case {
	t.Helper()

	old := encode(t, object)
	key, value := "weight", any(5)
	if object["kind"] == "EC2NodeClass" {
		key, value = "detailedMonitoring", true
	}

	object["spec"].(fields)[key] = value
	request := spec.Request{Operation: spec.Update, Legacy: true, OldObject: old, Object: encode(t, object)}

	return spec.Case{Name: name, Expect: expect, Request: request}
}

func encode(t *testing.T, object fields) json.RawMessage {
	t.Helper()
	data, err := json.Marshal(object)
	if err != nil {
		t.Fatal(err)
	}
	return data
}
