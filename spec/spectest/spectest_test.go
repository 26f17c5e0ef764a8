package spectest_test

import (
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"sync/atomic"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/unhook/unhook/internal/fixture"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/inprocess"
	"github.com/unhook/unhook/spec/spectest"
)

// TestKilns holds, unless its parent process gives it a fault.
func TestKilns(t *testing.T) {
	suite, err := spec.Load("../../internal/fixture/project")
	if err != nil {
		t.Fatal(err)
	}

	webhook := fixture.Webhook(1300)
	switch os.Getenv("KILN_FAULT") {
	case "lax webhook":
		webhook = fixture.Webhook(2000)
	case "stale gap":
		at := spec.Position{File: "unhook.yaml", Line: 7}
		suite.Gaps = []spec.Gap{{Position: at, Target: "cel", Kind: spec.KindStored, Field: "spec", Reason: "None."}}
	case "no file":
		spectest.RunFile(t, "nowhere.yaml", inprocess.Engine{})
	case "like names":
		valid := suite.Cases[0]
		suite.Cases = nil
		for _, file := range []string{"cases/gas/names.yaml", "cases/wood/names.yaml", "cases/wood/names.yml"} {
			valid.File, valid.Name = file, "short"
			suite.Cases = append(suite.Cases, valid)
		}
	}

	var calls atomic.Int32
	suite.Targets[0].Webhook = &spec.Webhook{Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		calls.Add(1)
		webhook.ServeHTTP(w, r)
	})}

	report := spectest.Run(t, suite, inprocess.Engine{})
	fmt.Printf("cases: %d, calls: %d\n", len(report.Cases), calls.Load())
}

func TestRun(t *testing.T) {
	for _, test := range []struct {
		name, fault, run string
		fails            bool
		prints           []string
	}{
		{name: "only the case that does not hold fails", fault: "lax webhook", fails: true, prints: []string{
			"--- FAIL: TestKilns/kiln/the_heat_may_not_be_1301", "--- PASS: TestKilns/kiln/the_heat_may_be_1300",
			"    ../../internal/fixture/project/cases/kiln.yaml:9: ", "cases: 5,",
		}},
		{name: "a stale gap fails the whole", fault: "stale gap", fails: true,
			prints: []string{"--- FAIL: TestKilns ", "unhook.yaml:7", "matches no difference"}},
		{name: "so does a suite that cannot be loaded", fault: "no file", fails: true,
			prints: []string{"--- FAIL: TestKilns ", "nowhere.yaml"}},
		{name: "one case is asked alone, and no gap is judged by it", fault: "stale gap",
			run: "/kiln/the_heat_may_be_1300", prints: []string{"cases: 1, calls: 1\n"}},
		{name: "each name is another", fault: "like names", prints: []string{
			"PASS: TestKilns/gas/names/short ", "PASS: TestKilns/wood/names/short ",
			"PASS: TestKilns/wood/names/short#01 ",
		}},
	} {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			child := exec.Command(os.Args[0], "-test.v", "-test.run=TestKilns"+test.run)
			child.Env = append(os.Environ(), "KILN_FAULT="+test.fault)

			output, err := child.CombinedOutput()

			g := NewWithT(t)
			g.Expect(err != nil).To(Equal(test.fails), "%v\n%s", err, output)
			for _, text := range test.prints {
				g.Expect(string(output)).To(ContainSubstring(text))
			}
		})
	}
}
