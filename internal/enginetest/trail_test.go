package enginetest_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/unhook/unhook/envtest"
	"github.com/unhook/unhook/internal/gosource"
	"github.com/unhook/unhook/internal/parallel"
	"github.com/unhook/unhook/spec"
)

func glaze(name, fields string) json.RawMessage {
	const object = `{"apiVersion":"pottery.example.com/v1","kind":"Glaze","metadata":{"name":%q},"spec":{%s}}`
	return fmt.Appendf(nil, object, name, fields)
}

func newGlaze(fields string) spec.Request {
	return spec.Request{Operation: spec.Create, Object: glaze("a", fields)}
}

// trailCase is a request, and what it is to run.
type trailCase struct {
	request spec.Request
	want    string
}

// glazes is a running target whose source was read.
type glazes struct{ spec.Server }

func (z glazes) hold(t *testing.T, c trailCase) {
	outcome := z.Ask(t.Context(), c.request)
	if outcome.Trail == nil {
		t.Errorf("%s: no trail in %+v", c.request.Object, outcome)
		return
	}

	catalog, words := z.Setup().Source.Catalog, []string{string(outcome.Verdict)}
	for _, i := range outcome.Trail.Ran {
		words = append(words, catalog.Rejections[i].Message)
	}
	if outcome.Trail.Alone {
		words = append(words, "alone")
	}
	for _, i := range outcome.Trail.Taken {
		if catalog.Branches[i].Condition == `if g.Spec.Colour == ""` {
			words = append(words, "defaulted")
		}
	}

	if got := strings.Join(words, ", "); got != c.want {
		t.Errorf("%s: got %q, want %q", c.request.Object, got, c.want)
	}
}

func TestTrails(t *testing.T) {
	const red = `"colour":"red"`

	update := newGlaze(red)
	update.Operation, update.OldObject = spec.Update, glaze("a", "")
	withGiven := newGlaze(red + `,"cone":11`)
	withGiven.Given = []json.RawMessage{glaze("b", `"coats":4`)}

	cases := []trailCase{
		{newGlaze(red), "accepted"},
		{newGlaze(""), "accepted, defaulted"},
		{newGlaze(red + `,"cone":11`), "rejected, too hot, alone"},
		{newGlaze(`"cone":11,"coats":4`), "rejected, too hot, too thick, defaulted"},
		{newGlaze(red + `,"cone":"eleven"`), "rejected"},
		{update, "accepted"},
		{withGiven, "rejected, too hot, alone"},
	}

	eachEngine(t, func(t *testing.T, engine spec.Engine) {
		g := NewWithT(t)
		server, err := engine.Start(t.Context(), spec.Target{
			Name: "webhook", Manifests: []spec.Manifest{{Path: "testdata/glazes.yaml"}},
			Dir: "../webhook/testdata/glazehook",
			Webhook: &spec.Webhook{
				Command: []string{"go", "run", ".", "$(PORT)", "$(CERT_DIR)"}, Source: []string{gosource.MainModule},
			},
		})
		g.Expect(err).NotTo(HaveOccurred())
		defer func() { _ = server.Close() }() // it tells of the exit
		g.Expect(server.Setup().Source.Unseen).To(BeEmpty())

		z := glazes{server}
		parallel.Limited(4*len(cases), 8, func(i int) { z.hold(t, cases[i%len(cases)]) })
		if _, hasCluster := engine.(envtest.Engine); !hasCluster {
			return
		}

		// The program makes a request during each call, which the server has it admit too.
		z.hold(t, trailCase{newGlaze(red + `,"cone":11,"trial":"nest"`), "rejected, too hot, too thick"})
		z.hold(t, trailCase{newGlaze(red + `,"cone":11,"trial":"nest quietly"`), "rejected, too hot, alone"})

		// It is restarted after an exit, and counted as before.
		g.Expect(z.Ask(t.Context(), newGlaze(`"trial":"exit"`))).To(And(
			HaveField("Verdict", spec.Errored), HaveField("Trail", BeNil())))
		z.hold(t, cases[2])
	})
}
