package variant_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/unhook/unhook/internal/fixture"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/manifest"
	"github.com/unhook/unhook/internal/variant"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/inprocess"
)

// kilns returns a base that has the fixture's rules three times: in its CRD, its policy and its webhook.
func kilns(t *testing.T) *variant.Base {
	t.Helper()

	target := spec.Target{Name: "all", Webhook: &spec.Webhook{Handler: fixture.Webhook(1300)}}
	for _, name := range []string{"crd.yaml", "policy.yaml", "webhook.yaml"} {
		target.Manifests = append(target.Manifests, spec.Manifest{Path: name, Data: []byte(fixture.Files()[name])})
	}

	recorded := spec.Target{Name: "recorded", Recording: "never-read.json"}
	bases, err := variant.Load(t.Context(), &spec.Suite{Targets: []spec.Target{recorded, target}})
	if err != nil || len(bases) != 1 {
		t.Fatalf("got %d bases: %v", len(bases), err)
	}
	return bases[0]
}

func kilnAt(heat int) spec.Request {
	const kiln = `{"apiVersion":"pottery.example.com/v1","kind":"Kiln","metadata":{"name":"north"},` +
		`"spec":{"fuel":"gas","heat":%d}}`
	return spec.Request{Object: fmt.Appendf(nil, kiln, heat)}
}

func replaced(object manifest.Object, old, text string) *manifest.Object {
	object.JSON = bytes.Replace(object.JSON, []byte(old), []byte(text), 1)
	return &object
}

func TestAVariantAnswersAsItsEditSays(t *testing.T) {
	base := kilns(t)
	crd, policy := base.Bundle.CRDs[0].Object, base.Bundle.AllPolicies()[0].Object

	for name, test := range map[string]struct {
		edit variant.Edit
		// want has the layers that reject heats of 1250 and 1350. It is empty where none does.
		want []spec.Layer
	}{
		"no edit":      {variant.Edit{}, []spec.Layer{"", spec.LayerCEL}},
		"a looser CRD": {variant.Edit{Replace: replaced(crd, "1300", "1400")}, []spec.Layer{"", spec.LayerPolicy}},
		"a stricter policy": {
			variant.Edit{Replace: replaced(policy, "1300", "1200")}, []spec.Layer{spec.LayerPolicy, spec.LayerCEL},
		},
		"no validation": {variant.Edit{SkipValidation: true}, []spec.Layer{"", ""}},
	} {
		t.Run(name, func(t *testing.T) {
			test.edit.Kinds = []string{"Kiln"}
			running, err := base.Start(t.Context(), inprocess.Engine{}, test.edit)
			if err != nil {
				t.Fatal(err)
			}

			outcomes := running.AskAll(t.Context(), []spec.Request{kilnAt(1250), kilnAt(1350)})

			for i, outcome := range outcomes {
				if !outcome.Answered() || outcome.Layer != test.want[i] {
					t.Errorf("request %d: got %+v", i, outcome)
				}
			}
			if err := running.Close(); err != nil {
				t.Error(err)
			}
		})
	}
}

// watching notes the kinds of the manifests that an engine is given.
type watching struct {
	spec.Engine
	kinds []string
}

func (w *watching) Start(ctx context.Context, target spec.Target) (spec.Server, error) {
	objects, err := manifest.Read(ctx, target)
	if err != nil {
		return nil, err
	}

	w.kinds = lists.Map(objects, func(object manifest.Object) string { return object.Kind })
	return w.Engine.Start(ctx, target)
}

func TestAVariantLeavesOutWhatItsRequestsCannotMeet(t *testing.T) {
	const (
		crd     = "CustomResourceDefinition "
		policy  = "ValidatingAdmissionPolicy ValidatingAdmissionPolicyBinding "
		webhook = "ValidatingWebhookConfiguration"
	)
	base := kilns(t)

	for name, test := range map[string]struct {
		edit variant.Edit
		want string
	}{
		"the kind is asked about": {variant.Edit{Kinds: []string{"Kiln"}}, crd + policy + webhook},
		"another kind is":         {variant.Edit{Kinds: []string{"Pot"}}, webhook},
		"the CRD is edited":       {variant.Edit{Replace: &base.Bundle.CRDs[0].Object}, crd + policy + webhook},
		"the policy is edited":    {variant.Edit{Replace: &base.Bundle.AllPolicies()[0].Object}, policy + webhook},
		"nothing would be left":   {variant.Edit{SkipValidation: true}, "Namespace"},
	} {
		t.Run(name, func(t *testing.T) {
			engine := &watching{Engine: inprocess.Engine{}}
			running, err := base.Start(t.Context(), engine, test.edit)
			if err != nil {
				t.Fatal(err)
			}

			if got := strings.Join(engine.kinds, " "); got != test.want {
				t.Errorf("got %s", got)
			}
			if err := running.Close(); err != nil {
				t.Error(err)
			}
		})
	}
}

func TestARefusedEditHasItsReasonAsData(t *testing.T) {
	base := kilns(t)
	broken := replaced(base.Bundle.CRDs[0].Object, "1300", "nothing")

	_, err := base.Start(t.Context(), inprocess.Engine{}, variant.Edit{Replace: broken})

	refusal, ok := errors.AsType[*manifest.Refusal](err)
	if !ok || !strings.Contains(refusal.Reason, "undeclared reference to 'nothing'") {
		t.Errorf("got %v", err)
	}
}

func TestASharedWebhookIsNotBuiltWithCounters(t *testing.T) {
	base := kilns(t)
	base.Target.Dir = "../webhook/testdata/glazehook"
	base.Target.Webhook = &spec.Webhook{
		Command: []string{"go", "run", ".", "$(PORT)", "$(CERT_DIR)"},
		Source:  []string{"./nowhere"}, // to read this would fail the start
	}

	err := variant.ShareWebhooks(t.Context(), []*variant.Base{base})
	if err := errors.Join(err, base.Close()); err != nil {
		t.Error(err)
	}
}

func TestKindsOf(t *testing.T) {
	request := spec.Request{
		OldObject: kilnAt(0).Object,
		Given:     []json.RawMessage{[]byte(`{"kind":"ConfigMap"}`), kilnAt(1).Object},
	}

	if got := variant.KindsOf(request); !slices.Equal(got, []string{"Kiln", "ConfigMap"}) {
		t.Errorf("got %q", got)
	}
}
