package enginetest_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"testing"

	. "github.com/onsi/gomega"
	admissionv1 "k8s.io/api/admission/v1"

	"github.com/unhook/unhook/envtest"
	"github.com/unhook/unhook/spec"
)

// TestRequests holds the engines to one table of methods and subresources.
func TestRequests(t *testing.T) {
	eachEngine(t, func(t *testing.T, engine spec.Engine) {
		g := NewWithT(t)
		files := []string{"testdata/requests/cases.yaml"}
		if _, isReal := engine.(envtest.Engine); isReal {
			files = append(files, "testdata/requests/builtin.yaml")
		}

		suite, err := spec.Load("testdata/requests", spec.WithCases(files...))
		g.Expect(err).NotTo(HaveOccurred())
		suite.Targets[0].Webhook = &spec.Webhook{Handler: http.HandlerFunc(subresourceWebhook)}

		session, err := spec.Open(t.Context(), suite, engine)
		g.Expect(err).NotTo(HaveOccurred())
		defer func() { g.Expect(session.Close()).To(Succeed()) }()

		for _, c := range suite.Cases {
			t.Run(c.Name, func(t *testing.T) {
				result := session.Try(t.Context(), c)
				holdToNote(t, c, result)

				// An answer that held a uid or a time could be neither compared nor recorded.
				NewWithT(t).Expect(session.Try(t.Context(), c).Outcomes).To(Equal(result.Outcomes))
			})
		}

		t.Run("the old object is told as it was stored", func(t *testing.T) {
			outcome := session.Try(t.Context(), suite.Cases[0]).Outcomes[targetName]
			NewWithT(t).Expect(string(outcome.StoredOld)).To(
				And(ContainSubstring(`"roof":"slate"`), Not(ContainSubstring(`"uid"`))))
		})
		t.Run("a replace says whether a patch would differ", func(t *testing.T) { testPatchDiffers(t, session) })
	})
}

func testPatchDiffers(t *testing.T, session *spec.Session) {
	hive := func(fields string) json.RawMessage {
		const head = `"apiVersion":"bees.example.com/v1","kind":"Hive","metadata":{"name":"a"}`
		return []byte(`{` + head + `,"spec":{` + fields + `}}`)
	}
	moor, wood := hive(`"site":"moor"`), hive(`"site":"wood"`)

	for name, test := range map[string]struct {
		request spec.Request
		want    bool
	}{
		"a policy's default is left out": {spec.Request{OldObject: moor, Object: wood}, true},
		"the same, given as a patch":     {spec.Request{OldObject: moor, Patch: []byte(`{}`)}, true},
		"the request has the default":    {spec.Request{OldObject: moor, Object: hive(`"roof":"slate"`)}, false},
		"only the schema has a default":  {spec.Request{OldObject: wood, Object: moor}, false},
		"the case asks for a replace":    {spec.Request{OldObject: moor, Object: wood, Method: "replace"}, false},
	} {
		outcome := session.Try(t.Context(), spec.Case{Request: test.request}).Outcomes[targetName]
		if outcome.Verdict != spec.Accepted || outcome.PatchDiffers != test.want {
			t.Errorf("%s: want PatchDiffers %t, got %+v", name, test.want, outcome)
		}
	}
}

// subresourceWebhook denies a scale to 7 and all requests for the name "guarded", and says what it was sent.
func subresourceWebhook(w http.ResponseWriter, r *http.Request) {
	var review admissionv1.AdmissionReview
	if err := json.NewDecoder(r.Body).Decode(&review); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}

	request := review.Request
	var scale struct{ Spec struct{ Replicas int } }
	_ = json.Unmarshal(request.Object.Raw, &scale) // other kinds have no replicas

	response := admissionv1.AdmissionResponse{Allowed: true}
	if request.Name == "guarded" || scale.Spec.Replicas == 7 {
		response = deny(http.StatusForbidden, fmt.Sprint(request.Operation, " ", request.Kind.Kind))
	}

	response.UID = request.UID
	_ = json.NewEncoder(w).Encode(admissionv1.AdmissionReview{TypeMeta: review.TypeMeta, Response: &response})
}
