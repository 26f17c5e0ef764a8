package hunt_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/hunt"
	"github.com/unhook/unhook/spec/inprocess"
)

// A jacquard has so many parts, each with so many fields. Its sample sets every fifth part.
const jacquardParts, jacquardFields = 40, 12

const jacquardCRD = `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition,
  metadata: {name: jacquards.mill.example.com},
  spec: {group: mill.example.com, scope: Namespaced, names: {kind: Jacquard, plural: jacquards}, versions: [
    {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: %s}}}}]}}`

// jacquards returns a suite whose candidate has lost all of the webhook's rules.
func jacquards() *spec.Suite {
	objectOf := func(fields jsonval.Map) jsonval.Map { return jsonval.Map{"type": "object", "properties": fields} }

	fields := jsonval.Map{"hooks": jsonval.Map{"type": "integer"}}
	for i := range jacquardFields - 1 {
		fields[fmt.Sprint("card", i)] = jsonval.Map{"type": "string"}
	}

	parts, sample := jsonval.Map{}, jsonval.Map{}
	for i := range jacquardParts {
		parts[fmt.Sprint("part", i)] = objectOf(fields)
		if i%5 == 0 {
			sample[fmt.Sprint("part", i)] = jsonval.Map{"hooks": 8, "card0": "paisley"}
		}
	}

	crd := spec.Manifest{Data: fmt.Appendf(nil, jacquardCRD, jsonval.Encode(objectOf(parts)))}
	registration := side{match: on("CREATE, UPDATE", "jacquards")}.registration("ValidatingWebhookConfiguration")
	object := jsonval.Encode(jsonval.Map{
		"apiVersion": "mill.example.com/v1", "kind": "Jacquard", "metadata": jsonval.Map{"name": "east"},
		"spec": sample,
	})

	return &spec.Suite{
		Cases: []spec.Case{{Name: "sample", Request: spec.Request{Object: object}}},
		Targets: []spec.Target{
			{
				Name: "before", Manifests: []spec.Manifest{crd, {Data: []byte(registration)}},
				Webhook: &spec.Webhook{Handler: http.HandlerFunc(judgeJacquard)},
			},
			{Name: "after", Manifests: []spec.Manifest{crd}},
		},
	}
}

// judgeJacquard has two rules for each of the sample's parts: hooks are never negative, and never become fewer.
func judgeJacquard(w http.ResponseWriter, r *http.Request) {
	type jacquard struct {
		Spec map[string]struct{ Hooks int64 }
	}
	var review struct {
		Request struct {
			UID               string
			Object, OldObject jacquard
		}
	}
	if err := json.NewDecoder(r.Body).Decode(&review); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}

	var refusals []string
	for i := 0; i < jacquardParts; i += 5 {
		part := fmt.Sprint("part", i)
		if hooks := review.Request.Object.Spec[part].Hooks; hooks < 0 {
			refusals = append(refusals, "spec."+part+".hooks: is negative")
		} else if hooks < review.Request.OldObject.Spec[part].Hooks {
			refusals = append(refusals, "spec."+part+".hooks: cannot be fewer")
		}
	}

	// The caller reports an answer that it did not get.
	w.Header().Set("Content-Type", "application/json")
	_, _ = w.Write(jsonval.Encode(jsonval.Map{
		"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview",
		"response": jsonval.Map{
			"uid": review.Request.UID, "allowed": refusals == nil,
			"status": jsonval.Map{"message": strings.Join(refusals, "\n")},
		},
	}))
}

// BenchmarkWideTry reports what a try costs on a wide schema, in creates of the valid sample on the same
// targets. What is above one goes to old objects, to shrinking, and to the hunt's own work.
func BenchmarkWideTry(b *testing.B) {
	const tries, creates = 3000, 500

	suite := jacquards()
	session, err := spec.Open(b.Context(), suite, inprocess.Engine{})
	if err != nil {
		b.Fatal(err)
	}
	defer func() { _ = session.Close() }() // it has no process to stop

	var hunting, creating time.Duration
	for b.Loop() {
		start := cpuTime(b)
		report, err := hunt.Run(b.Context(), suite, inprocess.Engine{}, hunt.Options{Seed: 1, Tries: tries})
		if err != nil || len(report.Problems) > 0 || len(report.Findings) == 0 || report.Tries != tries {
			b.Fatal(err, report)
		}
		hunting += cpuTime(b) - start

		start = cpuTime(b)
		for range creates {
			if result := session.Try(b.Context(), suite.Cases[0]); !result.Status.Holds() {
				b.Fatal(result)
			}
		}
		creating += cpuTime(b) - start
	}

	b.ReportMetric((hunting.Seconds()/tries)/(creating.Seconds()/creates), "creates/try")
}
