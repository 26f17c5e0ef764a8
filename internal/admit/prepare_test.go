package admit

import (
	"encoding/json"
	"net/http"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/spec"
)

func TestAGivenObjectIsStoredOnlyIfItWasJudged(t *testing.T) {
	recorded := loadRecordings(t)
	request := recorded.requests["a valid object"]
	request.Given = []json.RawMessage{request.Object}

	// Each name is that of the recorded response that the given object gets.
	for name, want := range map[string]want{
		"a valid object":          accepts(),
		"a computed message":      accepts(),
		"a webhook's denial":      accepts(),
		"a policy's denials":      accepts(),
		"a missing parameter":     accepts(),
		"a terminating namespace": accepts(),

		"a maximum":                           fails(spec.FaultCase, "less than or equal to 100"),
		"unknown fields":                      fails(spec.FaultCase, "unknown field"),
		"a webhook's recovered panic":         fails(spec.FaultWebhook, "panic: jammed"),
		"a missing parameter that is ignored": fails(spec.FaultServer, "failed to configure"),
		"an object that exists":               fails(spec.FaultServer, "Press albion cannot be stored"),
	} {
		t.Run(name, func(t *testing.T) {
			g, responses := NewWithT(t), recorded.responses[34]
			stage := &replayStage{
				bundle: recorded.bundle, preparing: responses[name], underTest: responses["a valid object"],
			}

			outcome := NewAsker(recorded.bundle, nil).Ask(t.Context(), stage, request)

			g.Expect(want.check(outcome)).To(Succeed())
			if want.verdict == spec.Accepted {
				g.Expect(stage.given).To(HaveLen(1))
			} else {
				g.Expect(stage.given).To(BeEmpty())
			}
		})
	}
}

// The runner retries an outcome that timed out.
func TestATimeoutWhilePreparingIsATimeout(t *testing.T) {
	recorded := loadRecordings(t)
	object := recorded.requests["a valid object"].Object

	for want, request := range map[string]spec.Request{
		"Press albion cannot be stored":   {Object: object, Given: []json.RawMessage{object}},
		"the old object cannot be stored": {Object: object, OldObject: object},
	} {
		t.Run(want, func(t *testing.T) {
			g := NewWithT(t)
			stage := &replayStage{bundle: recorded.bundle, preparing: statusResponse(http.StatusGatewayTimeout, "slow")}

			outcome := NewAsker(recorded.bundle, nil).Ask(t.Context(), stage, request)

			g.Expect(fails(spec.FaultServer, want).check(outcome)).To(Succeed())
			g.Expect(outcome.TimedOut).To(BeTrue())
		})
	}
}

func TestAnUpdateIsOfTheObjectThatWasStored(t *testing.T) {
	press := func(metadata string) json.RawMessage {
		return []byte(`{"apiVersion":"printing.example.com/v1","kind":"Press","metadata":{` + metadata + `}}`)
	}
	g, bundle := NewWithT(t), loadRecordings(t).bundle

	call, err := NewAsker(bundle, nil).Prepare(t.Context(), &replayStage{bundle: bundle}, spec.Request{
		OldObject: press(`"name":"a","uid":"stored","generation":7,"resourceVersion":"90"`),
		Object:    press(`"name":"a","uid":"exported","creationTimestamp":null,"resourceVersion":"91"`),
	})

	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(call.Operation).To(Equal(spec.Update))
	g.Expect(jsonval.Encode(metadataOf(call.Object.JSON))).To(MatchJSON(
		`{"name":"a","uid":"stored","generation":7,"resourceVersion":"1","creationTimestamp":"2020-01-01T00:00:00Z"}`))
}
