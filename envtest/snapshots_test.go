package envtest_test

import (
	"bytes"
	"encoding/json"
	"os"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/unhook/unhook/spec"
)

// starts returns how often the program has been started.
func (h harbour) starts(t *testing.T) int {
	log, err := os.ReadFile(h.log)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	return bytes.Count(log, []byte("\n"))
}

// move asks for a ferry to go from the berth south to another.
func (h harbour) move(t *testing.T, berth, oldLookup, lookup string) spec.Outcome {
	return h.Ask(t.Context(), spec.Request{
		OldObject: ferry("old", "south", oldLookup, "1h"), Object: ferry("old", berth, lookup, "1h"),
	})
}

func (h harbour) testSnapshot(t *testing.T, lookup string) {
	g := NewWithT(t)
	h.testTakenAndFree(t, lookup, ferry("other", "north", "", "1h"))

	// An old object meets the webhook on its way to storage.
	refused := h.Ask(t.Context(), spec.Request{
		OldObject: ferry("old", "north", lookup, "1h"), Object: ferry("old", "west", "", "1h"),
		Given: []json.RawMessage{ferry("other", "north", "", "1h")},
	})
	g.Expect(refused).To(And(HaveField("Verdict", spec.Errored), HaveField("Message", ContainSubstring("is taken"))))
}

func (h harbour) testSnapshotLacksOld(t *testing.T, lookup string) {
	g := NewWithT(t)
	g.Expect(h.move(t, "west", lookup, lookup).Verdict).To(Equal(spec.Accepted))
	starts := h.starts(t)

	for range 2 {
		moved := h.move(t, "west", lookup, lookup)
		g.Expect(moved).To(beAnswered(spec.Accepted, true))
		g.Expect(moved.RetryReason).To(MatchRegexp("ferries.harbour.example.com .* old object.* cacheLag"))
	}
	g.Expect(h.moor(t, "south", lookup)).To(beFree())
	g.Expect(h.starts(t)).To(Equal(starts))
}

func (h harbour) testSoundReads(t *testing.T) {
	g := NewWithT(t)

	for range 2 {
		g.Expect(h.moor(t, "north", "direct")).To(beFree())
		g.Expect(h.move(t, "west", "direct", "")).To(beFree())
		g.Expect(h.moor(t, "north", "", ferry("other", "north", "", "1h"))).To(beFree())
		h.testTakenAndFree(t, "direct", ferry("other", "north", "", "1h"))
	}

	const another = `{"apiVersion":"v1","kind":"ConfigMap","metadata":{"name":"another"}}`
	g.Expect(h.moor(t, "north", "settings", []byte(another))).To(beFree())
	g.Expect(h.starts(t)).To(Equal(1))

	const settings = `{"apiVersion":"v1","kind":"ConfigMap","metadata":{"name":"settings"},"data":{"closed":"north"}}`
	h.testTakenAndFree(t, "settings", []byte(settings))
}
