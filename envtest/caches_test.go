package envtest_test

import (
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/unhook/unhook/envtest"
	"github.com/unhook/unhook/internal/parallel"
	"github.com/unhook/unhook/spec"
)

// harbour is a running target whose webhook is testdata/ferryhook.
type harbour struct {
	spec.Server
	// log has a line for each start of the program.
	log string
}

func TestCasesNeverAffectEachOther(t *testing.T) {
	t.Parallel()

	program := filepath.Join(t.TempDir(), "ferryhook")
	build := exec.Command("go", "build", "-buildvcs=false", "-ldflags=-s -w", "-o", program, "./testdata/ferryhook")
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}

	start := func(t *testing.T, watcher string, cacheLag time.Duration) harbour {
		t.Parallel()

		log := filepath.Join(t.TempDir(), "starts")
		command := []string{program, "$(PORT)", "$(CERT_DIR)", watcher, log}
		target := spec.Target{
			Name: "webhook", Manifests: []spec.Manifest{{Path: "testdata/ferries.yaml"}},
			Webhook: &spec.Webhook{Command: command, CacheLag: cacheLag},
		}

		server, err := envtest.Engine{}.Start(t.Context(), target)
		NewWithT(t).Expect(err).NotTo(HaveOccurred())
		return harbour{server, log}
	}

	t.Run("with informers", func(t *testing.T) {
		h := start(t, "controller", 0)
		t.Run("each kind of cache", h.testKindsOfCache)
		t.Run("an old object that cannot be decoded", h.testUndecodableOld)
		t.Run("a given object that cannot be decoded", h.testUndecodableGiven)
		t.Run("a controller's writes", h.testWrites)
		t.Run("namespaces", h.testNamespaces)
		t.Run("a program that exits", h.testExits)

		NewWithT(t).Expect(h.Close()).To(MatchError(ContainSubstring("the controller ran aground")))
	})

	t.Run("with a cache that never resumes its watch", func(t *testing.T) {
		h := start(t, "once", 0)
		h.testTakenAndFree(t, "once", ferry("other", "north", "", "1h"))
		h.testUndecodableOld(t)

		NewWithT(t).Expect(h.Close()).To(Succeed())
	})

	t.Run("with a cache that polls, and its cacheLag", func(t *testing.T) {
		h := start(t, "poller", 2*time.Second)
		h.testTakenAndFree(t, "poller", ferry("other", "north", "", "1h"))

		NewWithT(t).Expect(h.Close()).To(Succeed())
	})

	t.Run("with a cache that polls, and no cacheLag", func(t *testing.T) {
		h := start(t, "poller", 0)
		h.testSnapshot(t, "poller")

		NewWithT(t).Expect(h.Close()).To(Succeed())
	})

	for _, lookup := range []string{"loaded", "remembered"} {
		t.Run("with a list that is "+lookup+" once", func(t *testing.T) {
			h := start(t, lookup, 0)
			h.testSnapshot(t, lookup)
			h.testSnapshotLacksOld(t, lookup)

			NewWithT(t).Expect(h.Close()).To(Succeed())
		})
	}

	t.Run("with a list that is loaded late after a restart", func(t *testing.T) {
		h := start(t, "late", 0)
		h.testTakenAndFree(t, "loaded", ferry("other", "north", "", "1h"))

		NewWithT(t).Expect(h.Close()).To(Succeed())
	})

	t.Run("with a list that is not loaded after a restart", func(t *testing.T) {
		g, h := NewWithT(t), start(t, "never again", 0)

		outcome := h.moor(t, "north", "loaded", ferry("other", "north", "", "1h"))
		g.Expect(outcome.Verdict).To(Equal(spec.Errored))
		g.Expect(outcome.Message).To(MatchRegexp("ferries.harbour.example.com.* may be stale.* cacheLag"))
		g.Expect(h.Close()).To(Succeed())
	})

	t.Run("with a list that is loaded once, and a cacheLag", func(t *testing.T) {
		h := start(t, "loaded", 100*time.Millisecond)
		NewWithT(t).Expect(h.move(t, "south", "", "loaded")).To(beTaken()) // by the old object itself

		NewWithT(t).Expect(h.Close()).To(Succeed())
	})

	t.Run("with direct reads, and settings that are read once", func(t *testing.T) {
		h := start(t, "settings", 0)
		h.testSoundReads(t)

		NewWithT(t).Expect(h.Close()).To(Succeed())
	})

	t.Run("with a cache that starts while the old object is stored", func(t *testing.T) {
		h := start(t, "nothing", 0)
		h.testUndecodableOld(t)

		NewWithT(t).Expect(h.Close()).To(Succeed())
	})
}

func ferry(name, berth, lookup, crossing string) json.RawMessage {
	const format = `{"apiVersion":"harbour.example.com/v1","kind":"Ferry",` +
		`"metadata":{"name":%q,"labels":{"fleet":"ours"}},"spec":{"berth":%q,"lookup":%q,"crossing":%q}}`
	return fmt.Appendf(nil, format, name, berth, lookup, crossing)
}

// moor asks for a berth.
func (h harbour) moor(t *testing.T, berth, lookup string, given ...json.RawMessage) spec.Outcome {
	return h.Ask(t.Context(), spec.Request{Object: ferry("new", berth, lookup, "1h"), Given: given})
}

func beAnswered(verdict spec.Verdict, retried bool) OmegaMatcher {
	return And(HaveField("Verdict", verdict), HaveField("Retried", retried))
}

// A matcher keeps state, so tests that run at once cannot share one.
func beTaken() OmegaMatcher { return beAnswered(spec.Rejected, false) }
func beFree() OmegaMatcher  { return beAnswered(spec.Accepted, false) }

// testTakenAndFree shows that the berth north is taken while an object is given, and only then.
func (h harbour) testTakenAndFree(t *testing.T, lookup string, given json.RawMessage) {
	g := NewWithT(t)

	g.Expect(h.moor(t, "north", lookup)).To(beFree(), "before, with %s", lookup)
	g.Expect(h.moor(t, "north", lookup, given)).To(beTaken(), "meanwhile, with %s", lookup)
	g.Expect(h.moor(t, "north", lookup)).To(beFree(), "afterwards, with %s", lookup)
}

func (h harbour) testKindsOfCache(t *testing.T) {
	for _, lookup := range []string{"direct", "lazy", "metadata", "filtered"} {
		h.testTakenAndFree(t, lookup, ferry("north", "north", "", "1h"))
	}
	h.testTakenAndFree(t, "configmaps", []byte(`{"apiVersion":"v1","kind":"ConfigMap","metadata":{"name":"north"}}`))

	const stranger = `{"apiVersion":"harbour.example.com/v1","kind":"Ferry","metadata":{"name":"stranger"},` +
		`"spec":{"berth":"north"}}`
	NewWithT(t).Expect(h.moor(t, "north", "filtered", []byte(stranger))).To(beFree())

	h.testTakenAndFree(t, "slow", ferry("other", "north", "", "1h"))
}

func (h harbour) testUndecodableOld(t *testing.T) {
	g := NewWithT(t)
	other := ferry("other", "north", "", "1h")

	mended := h.Ask(t.Context(), spec.Request{
		OldObject: ferry("old", "south", "", "a while"), Legacy: true,
		Object: ferry("old", "north", "lazy", "1h"), Given: []json.RawMessage{other},
	})
	g.Expect(mended).To(beAnswered(spec.Rejected, true))
	g.Expect(mended.Message).To(ContainSubstring("is taken"))

	// Nothing is kept from the next process, even under that name.
	h.testTakenAndFree(t, "lazy", ferry("old", "north", "", "1h"))
}

func (h harbour) testUndecodableGiven(t *testing.T) {
	g := NewWithT(t)

	outcome := h.moor(t, "north", "lazy", ferry("other", "north", "", "a while"))
	g.Expect(outcome.Verdict).To(Equal(spec.Errored))
	g.Expect(outcome.Message).To(MatchRegexp("cache of ferries.harbour.example.com .* may be stale.* `given`"))

	h.testTakenAndFree(t, "lazy", ferry("other", "north", "", "1h"))
}

func (h harbour) testWrites(t *testing.T) {
	g := NewWithT(t)

	given := []json.RawMessage{ferry("printer", "east", "", "1h"), ferry("shredder", "reserved", "", "1h")}
	g.Expect(h.moor(t, "west", "", given...)).To(beFree())

	g.Expect(h.moor(t, "east", "configmaps")).To(beFree())
	g.Expect(h.moor(t, "reserved", "configmaps")).To(beTaken())
}

func (h harbour) testNamespaces(t *testing.T) {
	g := NewWithT(t)

	const abroad = `{"apiVersion":"harbour.example.com/v1","kind":"Ferry","metadata":{"name":"a","namespace":"north"}}`
	g.Expect(h.Ask(t.Context(), spec.Request{Object: []byte(abroad)})).To(beFree())

	h.testTakenAndFree(t, "namespaces", []byte(abroad))
}

func (h harbour) testExits(t *testing.T) {
	g := NewWithT(t)

	wrecked := h.moor(t, "west", "", ferry("wreck", "east", "", "1h"))
	g.Expect(wrecked).To(And(HaveField("Verdict", spec.Errored), HaveField("Fault", spec.FaultWebhook)))
	h.testTakenAndFree(t, "lazy", ferry("other", "north", "", "1h"))

	// Of requests that share the program, only the one that ends it has no answer.
	lookups := []string{"lazy", "direct", "exit", "lazy", "direct", "lazy"}
	verdicts := make([]spec.Verdict, len(lookups))
	parallel.Limited(len(lookups), len(lookups), func(i int) { verdicts[i] = h.moor(t, "west", lookups[i]).Verdict })

	g.Expect(verdicts).To(Equal([]spec.Verdict{
		spec.Accepted, spec.Accepted, spec.Errored, spec.Accepted, spec.Accepted, spec.Accepted,
	}))
}
