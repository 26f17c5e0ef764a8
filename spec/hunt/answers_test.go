package hunt_test

import (
	"bytes"
	"context"
	"encoding/json"
	"reflect"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/unhook/unhook/internal/admit"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/hunt/internal/probe"
	"github.com/unhook/unhook/spec/inprocess"
)

// onceEngine counts how often a target is asked what it has answered.
type onceEngine struct{ repeats *atomic.Int64 }

type onceServer struct {
	spec.Server
	repeats  *atomic.Int64
	answered sync.Map
}

func (e onceEngine) Start(ctx context.Context, target spec.Target) (spec.Server, error) {
	server, err := inprocess.Engine{}.Start(ctx, target)
	return &onceServer{Server: server, repeats: e.repeats}, err
}

func (s *onceServer) Ask(ctx context.Context, request spec.Request) spec.Outcome {
	outcome := s.Server.Ask(ctx, request)

	// The plain case is asked again at the end, to see that the targets are alive.
	if outcome.Answered() && !bytes.Contains(request.Object, []byte(`"spec":{"width":4}`)) {
		if _, again := s.answered.LoadOrStore(probe.IDOf(request), true); again {
			s.repeats.Add(1)
		}
	}
	return outcome
}

func TestFindingsThatShrinkAlikeShareTheirAnswers(t *testing.T) {
	t.Parallel()

	suite := looms(picky, side{})
	suite.Cases = append(suite.Cases, creating("inside out", `{"width":-4,"height":-1,"wool":"a b","locked":true}`))

	engine := onceEngine{new(atomic.Int64)}
	report := runOn(t, engine, suite, 200)

	// Each finding is asked again at the end, to see what of its answer repeats.
	want := len(report.Findings) * len(suite.Targets)
	if repeats := int(engine.repeats.Load()); repeats != want || report.Shrinks == 0 {
		t.Errorf("%d requests were repeated in %d shrinks, want %d", repeats, report.Shrinks, want)
	}
}

// updating returns a case that widens a loom.
func updating(edit func(*spec.Request)) spec.Case {
	request := spec.Request{
		OldObject: creating("", `{"width":4}`).Request.Object,
		Object:    creating("", `{"width":5}`).Request.Object,
	}
	edit(&request)
	return spec.Case{Request: request}
}

func TestAnOldObjectIsAdmittedOnceForEqualAnswers(t *testing.T) {
	t.Parallel()

	var creates atomic.Int64
	counting := side{
		judge: func(loom) string { creates.Add(1); return "" }, match: on("CREATE", "looms"),
		mutation: `[JSONPatch{op: "add", path: "/spec/wool", value: "merino"}]`,
	}
	session := openLooms(t, looms(counting, side{}))
	remembering := admit.NewOldObjects().In(t.Context())

	namespace := json.RawMessage(`{"apiVersion":"v1","kind":"Namespace","metadata":{"name":"default"}}`)
	for _, step := range []struct {
		name    string
		edit    func(*spec.Request)
		creates int64
	}{
		{"a replace", func(*spec.Request) {}, 1},
		{"the same", func(*spec.Request) {}, 0},
		{"a patch", func(r *spec.Request) { r.Method = spec.MethodPatch }, 0},
		{"a delete", func(r *spec.Request) { r.Object, r.Operation = nil, spec.Delete }, 0},
		{"an apply", func(r *spec.Request) { r.Method = spec.MethodApply }, 1},
		{"a conflict", func(r *spec.Request) { r.Method, r.Manager = spec.MethodApply, "weaver" }, 0},
		{"lax fields", func(r *spec.Request) { r.FieldValidation = "Ignore" }, 1},
		{"a given object", func(r *spec.Request) { r.Given = []json.RawMessage{namespace} }, 1},
		{"another old object", func(r *spec.Request) { r.OldObject = r.Object }, 1},
	} {
		want := session.Try(t.Context(), updating(step.edit)).Outcomes

		creates.Store(0)
		got := session.Try(remembering, updating(step.edit)).Outcomes
		if !reflect.DeepEqual(got, want) || !got["before"].Answered() || creates.Load() != step.creates {
			t.Errorf("%s: after %d creates, got %+v; want %+v after %d",
				step.name, creates.Load(), got, want, step.creates)
		}
	}
}

func TestEachUpdateTellsThatItsOldObjectRestsOnAnOrder(t *testing.T) {
	t.Parallel()

	setting := func(wool string) side {
		return side{
			mutation: `[JSONPatch{op: "add", path: "/spec/wool", value: "` + wool + `"}]`, match: on("CREATE", "looms"),
		}
	}
	rivals := setting("merino")
	rivals.more = strings.NewReplacer("name: looms", "name: rival", "Name: looms", "Name: rival").
		Replace(strings.Join(setting("alpaca").mutatingPolicy(), "\n---\n"))

	session := openLooms(t, looms(side{}, rivals))
	remembering := admit.NewOldObjects().In(t.Context())

	for range 2 {
		got := session.Try(remembering, updating(func(*spec.Request) {})).Outcomes["after"]
		if got.DependsOnOrder == "" {
			t.Errorf("the order is not told: %+v", got)
		}
	}
}

func openLooms(t *testing.T, suite *spec.Suite) *spec.Session {
	t.Helper()

	session, err := spec.Open(t.Context(), suite, inprocess.Engine{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = session.Close() }) // it has no process to stop
	return session
}
