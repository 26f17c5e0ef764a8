package enginetest_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/unhook/unhook/envtest"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/inprocess"
)

func eachEngine(t *testing.T, test func(*testing.T, spec.Engine)) {
	t.Parallel()
	for name, engine := range map[string]spec.Engine{"inprocess": inprocess.Engine{}, "envtest": envtest.Engine{}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, engine)
		})
	}
}

func TestBehaviour(t *testing.T) {
	eachEngine(t, func(t *testing.T, engine spec.Engine) {
		g := NewWithT(t)
		suite, err := spec.Load("testdata")
		g.Expect(err).NotTo(HaveOccurred())
		suite.Targets[0].Webhook = &spec.Webhook{Handler: http.HandlerFunc(loomWebhook)}
		session, err := spec.Open(t.Context(), suite, engine)
		g.Expect(err).NotTo(HaveOccurred())
		defer func() { g.Expect(session.Close()).To(Succeed()) }()

		// In order, since some cases show that an earlier one left nothing behind.
		for _, c := range suite.Cases {
			t.Run(c.Name, func(t *testing.T) { holdToNote(t, c, session.Try(t.Context(), c)) })
		}
		t.Run("cases at once never see each other", func(t *testing.T) {
			var group sync.WaitGroup
			for _, c := range suite.Cases {
				group.Go(func() { holdToNote(t, c, session.Try(t.Context(), c)) })
			}
			group.Wait()
		})
		ask := func(body, fieldValidation string) spec.Outcome {
			object := `{"apiVersion":"weaving.example.com/v1","kind":"Loom",` + body + `}`
			return session.Try(t.Context(), spec.Case{Request: spec.Request{Object: []byte(object), FieldValidation: fieldValidation}}).Outcomes["all"]
		}
		t.Run("field validation", func(t *testing.T) {
			const typo = `"metadata":{"name":"a"},"spec":{"widht":1}`
			g := NewWithT(t)
			g.Expect(ask(typo, "Warn")).To(And(HaveField("Verdict", spec.Accepted), HaveField("Warnings", ConsistOf(ContainSubstring("spec.widht")))))
			g.Expect(ask(typo, "Ignore")).To(And(HaveField("Verdict", spec.Accepted), HaveField("Warnings", BeEmpty())))
		})
		t.Run("failures beyond the server's limit on warnings", func(t *testing.T) {
			outcome := ask(`"metadata":{"name":"a","annotations":{"padding":"`+strings.Repeat("x", 3000)+`"}},"spec":{"trial":"long"}`, "")
			NewWithT(t).Expect(outcome.Errors).To(ConsistOf(HaveField("Message", HaveSuffix("xfirst")), HaveField("Message", HaveSuffix("xsecond"))))
		})
		t.Run("causes come in one order", func(t *testing.T) {
			const bad = `"metadata":{"name":"a"},"spec":{"colour":"mauve","trial":"computed","threads":[0,0,0,0,0,0,0,0,0,0,0,0]}`
			g, first := NewWithT(t), ask(bad, "")
			g.Expect(first.Message).To(MatchRegexp(`colour.*threads\[2\].*threads\[10\].*trial`))
			for range 20 {
				g.Expect(ask(bad, "")).To(Equal(first))
			}
		})
		t.Run("calls are seen", func(t *testing.T) {
			var reached []string
			for _, call := range ask(`"metadata":{"name":"a","labels":{"hooked":"yes"}},"spec":{"trial":"patch","width":1}`, "").Calls {
				reached = append(reached, fmt.Sprint(call.Kind, " ", call.Name, " ", call.Changed))
				NewWithT(t).Expect(call.Scope.String()).To(Equal("CREATE weaving.example.com/v1 looms"))
			}
			NewWithT(t).Expect(reached).To(ConsistOf(
				"mutating webhook mutate.weaving.example.com true", "validating webhook validate.weaving.example.com false",
				"validating webhook second.weaving.example.com false", "mutating policy patcher false",
				"validating policy lenient false", "validating policy more false", "validating policy warner false",
			))
		})
	})
}

func holdToNote(t *testing.T, c spec.Case, result spec.Result) {
	outcome := result.Outcomes["all"]
	head, text, _ := strings.Cut(c.Note, ": ")
	words := strings.Fields(head)
	got := fmt.Sprintf("%s: %s: got %+v, with %+v", c.Position, c.Name, outcome, result.Failures)
	if !strings.Contains(outcome.Message, text) {
		t.Errorf("want %q in the message\n%s", text, got)
	}
	if head == "case" || head == "server" || head == "webhook error" {
		if outcome.Verdict != spec.Errored || string(outcome.Fault) != words[0] {
			t.Errorf("want an error of the %s\n%s", words[0], got)
		}
		return
	}
	crashed := slices.Contains(words, "crashed")
	layer := strings.TrimSpace(strings.TrimSuffix(head, "crashed"))
	failures := slices.DeleteFunc(slices.Clone(result.Failures), func(f spec.Failure) bool { return f.Kind == spec.KindCrash })
	if outcome.Verdict != c.Expect || string(outcome.Layer) != layer || outcome.Crashed != crashed || len(failures) > 0 || result.Status.Holds() == crashed {
		t.Errorf("want %s %s\n%s", c.Expect, head, got)
	}
}

// loomWebhook does what the loom's trial says.
func loomWebhook(w http.ResponseWriter, r *http.Request) {
	type loom struct{ Spec struct{ Trial string } }
	var review struct {
		Request struct {
			UID               string
			Object, OldObject loom
		}
	}
	_ = json.NewDecoder(r.Body).Decode(&review)
	deny := func(code int, message string, causes ...map[string]string) map[string]any {
		return map[string]any{"allowed": false, "status": map[string]any{"code": code, "message": message, "details": map[string]any{"causes": causes}}}
	}
	response := map[string]any{"allowed": true}
	switch r.URL.Path + " " + review.Request.Object.Spec.Trial + review.Request.OldObject.Spec.Trial {
	case "/mutate mutate", "/mutate patch":
		response["patchType"], response["patch"] = "JSONPatch", []byte(`[{"op":"add","path":"/spec/wool","value":"shetland"}]`)
		response["warnings"] = []string{"the wool was changed"}
	case "/validate causes":
		response = deny(422, "no", map[string]string{"field": "spec.a", "reason": "FieldValueRequired", "message": "a"}, map[string]string{"message": "spec.b: b"})
	case "/validate list":
		response = deny(403, `[spec.a: Invalid value: "x": one, two, spec.b: Required value]`)
	case "/validate knative":
		response = deny(400, "validation failed: missing field(s): spec.a, spec.b\ninvalid value: x: spec.c\nthis is why")
	case "/validate both", "/validate hidden":
		response = deny(403, "spec.a: one; spec.b: two")
	case "/second both":
		response = deny(403, "spec.c: three")
	case "/second hidden":
		time.Sleep(100 * time.Millisecond) // so that the server tells of the other
		response = deny(500, "out of yarn")
	case "/validate 404":
		response = deny(404, "no such yarn")
	case "/validate 500":
		response = deny(500, "out of yarn")
	case "/validate panic":
		panic("tangled")
	case "/validate unavailable":
		w.WriteHeader(http.StatusServiceUnavailable)
	case "/validate garbage":
		_, _ = w.Write([]byte("lint"))
		return
	}
	response["uid"] = review.Request.UID
	_ = json.NewEncoder(w).Encode(map[string]any{"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "response": response})
}
