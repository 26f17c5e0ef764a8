package typed_test

import (
	"testing"

	"github.com/unhook/unhook/internal/fixture"
	"github.com/unhook/unhook/internal/fixture/kilns"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/inprocess"
	"github.com/unhook/unhook/spec/spectest"
	"github.com/unhook/unhook/spec/typed"
)

func TestKilns(t *testing.T) {
	suite, err := typed.Suite(crd, typed.Hook{Kind: kilns.Kind, Handler: fixture.Webhook(1300)})
	if err != nil {
		t.Fatal(err)
	}

	gas, wood := kilns.New("gas", 900), kilns.New("wood", 900)
	suite.Cases = []spec.Case{
		{Name: "a kiln may burn gas", Request: typed.Create(scheme, gas), Expect: spec.Accepted},
		{Name: "the fuel stays", Request: typed.Update(scheme, gas, wood), Expect: spec.Rejected},
	}
	spectest.Run(t, suite, inprocess.Engine{})
}
