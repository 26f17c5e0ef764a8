package hunt_test

import (
	"context"
	"fmt"
	"log"

	"github.com/unhook/unhook/internal/fixture"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/hunt"
	"github.com/unhook/unhook/spec/inprocess"
)

// This webhook stops one degree short of the CRD, and no case that is kept shows it.
func ExampleRun() {
	suite, err := spec.Load("../../internal/fixture/project")
	if err != nil {
		log.Fatal(err)
	}
	suite.Cases, suite.Targets = suite.Cases[:1], suite.Targets[:2]
	suite.Targets[0].Webhook = &spec.Webhook{Handler: fixture.Webhook(1299)}

	report, err := hunt.Run(context.Background(), suite, inprocess.Engine{}, hunt.Options{Seed: 1, Tries: 100})
	if err != nil {
		log.Fatal(err)
	}
	for _, finding := range report.Findings {
		fmt.Println(finding.Differences[0].Message, "at", finding.Differences[0].Field)
	}
	// Output: cel accepts what webhook rejects at spec.heat
}
