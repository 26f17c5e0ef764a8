package cover_test

import (
	"context"
	"fmt"
	"log"

	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/cover"
	"github.com/unhook/unhook/spec/inprocess"
)

// With no case that changes the fuel, nothing would notice the loss of that rule.
func ExampleRun() {
	suite, err := spec.Load("../../internal/fixture/project")
	if err != nil {
		log.Fatal(err)
	}
	suite.Cases, suite.Targets = suite.Cases[:3], suite.Targets[1:2]

	report, err := cover.Run(context.Background(), suite, inprocess.Engine{}, cover.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, rule := range report.Rules {
		if rule.Kind == "cel" {
			fmt.Println(rule.Rule, rule.Pinned)
		}
	}
	// Output:
	// self == oldSelf false
	// self <= 1300 true
}
