package spec_test

import (
	"context"
	"fmt"
	"log"

	"github.com/unhook/unhook/internal/fixture"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/inprocess"
)

// A suite's webhook can be an http.Handler. This one has lost a rule.
func ExampleRun() {
	suite, err := spec.Load("../internal/fixture/project")
	if err != nil {
		log.Fatal(err)
	}
	suite.Targets[0].Webhook = &spec.Webhook{Handler: fixture.Webhook(9999)}

	report, err := spec.Run(context.Background(), suite, inprocess.Engine{})
	if err != nil {
		log.Fatal(err)
	}
	for _, result := range report.Cases {
		for _, difference := range result.Differences {
			fmt.Printf("%s: %s\n", result.Name, difference.Message)
		}
	}
	fmt.Println(report.Status())
	// Output:
	// the heat may not be 1301: cel rejects what webhook accepts
	// the heat may not be 1301: policy rejects what webhook accepts
	// fail
}

// A session answers requests that are made up along the way.
func ExampleOpen() {
	suite := &spec.Suite{Targets: []spec.Target{
		{Name: "cel", Manifests: []spec.Manifest{{Path: "../internal/fixture/project/crd.yaml"}}},
	}}
	session, err := spec.Open(context.Background(), suite, inprocess.Engine{})
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = session.Close() }()

	kiln := `{"apiVersion": "pottery.example.com/v1", "kind": "Kiln",
		"metadata": {"name": "north"}, "spec": {"fuel": "gas", "heat": 2000}}`
	result := session.Try(context.Background(), spec.Case{Request: spec.Request{Object: []byte(kiln)}})

	outcome := result.Outcomes["cel"]
	fmt.Println(outcome.Verdict, outcome.Layer, outcome.Errors[0].Field)
	// Output: rejected cel spec.heat
}
