package typed_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"github.com/unhook/unhook/internal/fixture"
	"github.com/unhook/unhook/internal/fixture/kilns"
	_ "github.com/unhook/unhook/internal/fixture/quiet"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/inprocess"
	"github.com/unhook/unhook/spec/typed"
)

const (
	project = "../../internal/fixture/project"
	crd     = project + "/crd.yaml"
)

var (
	scheme = kilns.Scheme()
	warm   = kilns.New("gas", 900)
)

func validating(validator kilns.Validator) typed.Hook {
	return typed.Validator(scheme, &kilns.Kiln{}, validator)
}

func refusing(err error) typed.Hook {
	return validating(func(_, _ *kilns.Kiln) (admission.Warnings, error) { return nil, err })
}

// defaulter has the generic interface for T *kilns.Kiln, and the older one for runtime.Object.
type defaulter[T runtime.Object] func(T)

func (d defaulter[T]) Default(_ context.Context, object T) error {
	d(object)
	return nil
}

// olderValidator is an admission.CustomValidator.
type olderValidator struct {
	admission.Validator[runtime.Object]
}

func (olderValidator) ValidateCreate(_ context.Context, object runtime.Object) (admission.Warnings, error) {
	return admission.Warnings{fmt.Sprint("finalizers: ", object.(*kilns.Kiln).Finalizers)}, nil
}

// answer returns what the baseline does with a request.
func answer(t *testing.T, suite *spec.Suite, request spec.Request) spec.Outcome {
	t.Helper()

	session, err := spec.Open(t.Context(), suite, inprocess.Engine{})
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = session.Close() }()

	return session.Try(t.Context(), spec.Case{Request: request}).Outcomes["webhook"]
}

func TestDefaultersRunInOrderBeforeValidators(t *testing.T) {
	seven := typed.Defaulter(scheme, &kilns.Kiln{}, defaulter[*kilns.Kiln](func(k *kilns.Kiln) { k.Spec.Heat = 700 }))
	double := typed.Defaulter(scheme, &kilns.Kiln{},
		defaulter[runtime.Object](func(object runtime.Object) { object.(*kilns.Kiln).Spec.Heat *= 2 }))
	double.Path = "/double"

	suite := typed.Must(typed.Suite(crd, validating(kilns.Rules(1300)), seven, double))

	NewWithT(t).Expect(answer(t, suite, typed.Create(scheme, kilns.New("gas", 1))).Errors).
		To(ConsistOf(HaveField("Message", "Invalid value: 1400: must be at most 1300")))
}

func TestAnOlderValidatorGetsOnlyTheRequest(t *testing.T) {
	example := kilns.New("gas", 1)
	example.Finalizers = []string{"of the example"}
	suite := typed.Must(typed.Suite(crd, typed.Validator(scheme, example, olderValidator{})))

	NewWithT(t).Expect(answer(t, suite, typed.Create(scheme, warm)).Warnings).To(ConsistOf("finalizers: []"))
}

func TestJoinedErrorsAreSeveralCauses(t *testing.T) {
	suite := typed.Must(typed.Suite(crd, refusing(errors.Join(errors.New("spec.fuel: is wet"), errors.New("no flue")))))

	NewWithT(t).Expect(answer(t, suite, typed.Create(scheme, warm)).Errors).
		To(ConsistOf(spec.Cause{Field: "spec.fuel", Message: "is wet"}, spec.Cause{Message: "no flue"}))
}

func TestWhatAWrittenRegistrationCovers(t *testing.T) {
	firing := kilns.New("gas", 900)
	firing.Status.Firing = true

	status := typed.Update(scheme, warm, firing)
	status.Subresource, status.Legacy = "status", true
	deletion := spec.Request{Operation: spec.Delete, OldObject: typed.JSON(scheme, warm), Legacy: true}

	no := refusing(errors.New("no"))
	with := func(operations []spec.Operation, subresources []string) typed.Hook {
		hook := no
		hook.Operations, hook.Subresources = operations, subresources
		return hook
	}
	defaulting := func(change defaulter[*kilns.Kiln]) typed.Hook { return typed.Defaulter(scheme, warm, change) }

	for _, test := range []struct {
		name    string
		hook    typed.Hook
		request spec.Request
		want    spec.Verdict
	}{
		{"a delete", no, deletion, spec.Rejected},
		{"no delete, if it is not listed", with([]spec.Operation{spec.Create}, nil), deletion, spec.Accepted},
		{"a status that the hook allows", refusing(nil), status, spec.Accepted},
		{"a status that it refuses", no, status, spec.Errored},
		{"a status that it is registered for", with(nil, []string{"status"}), status, spec.Rejected},
		{"a status that it is not registered for", with(nil, []string{}), status, spec.Accepted},
		{"a status that it changes", defaulting(func(k *kilns.Kiln) { k.Status.Firing = false }), status, spec.Errored},
		{"a status whose spec it changes", defaulting(func(k *kilns.Kiln) { k.Spec.Heat++ }), status, spec.Accepted},
	} {
		t.Run(test.name, func(t *testing.T) {
			got := answer(t, typed.Must(typed.Suite(crd, test.hook)), test.request)
			namesTheMend := strings.Contains(got.Message, "list status")

			if got.Verdict != test.want || namesTheMend != (test.want == spec.Errored) {
				t.Errorf("got %s: %s, want %s", got.Verdict, got.Message, test.want)
			}
		})
	}
}

func TestSuiteServesOnlyTheKindsOfItsHooks(t *testing.T) {
	g, kilnCRD := NewWithT(t), fixture.Files()["crd.yaml"]
	ovenCRD := strings.NewReplacer("kiln", "oven", "Kiln", "Oven").Replace(kilnCRD)

	both := filepath.Join(t.TempDir(), "crds.yaml")
	g.Expect(os.WriteFile(both, []byte(ovenCRD+"---\n"+kilnCRD), 0o644)).To(Succeed())
	suite := typed.Must(typed.Suite(both, refusing(nil)))

	oven := strings.Replace(string(typed.JSON(scheme, warm)), "Kiln", "Oven", 1)
	g.Expect(answer(t, suite, spec.Request{Object: []byte(oven)}).Message).To(ContainSubstring("does not serve"))
	g.Expect(answer(t, suite, typed.Create(scheme, warm)).Verdict).To(Equal(spec.Accepted))
}

func TestAPolicyBesideTheCRDsDoesNotAnswerForTheHooks(t *testing.T) {
	g, files := NewWithT(t), fixture.Files()
	both := filepath.Join(t.TempDir(), "all.yaml")
	stricter := strings.Replace(files["policy.yaml"], "<= 1300", "<= 800", 1)
	g.Expect(os.WriteFile(both, []byte(files["crd.yaml"]+"---\n"+stricter), 0o644)).To(Succeed())

	suite := typed.Must(typed.Suite(both, validating(kilns.Rules(1300))))
	suite.Cases = []spec.Case{{Name: "warm", Request: typed.Create(scheme, warm)}}
	report, err := spec.Run(t.Context(), suite, inprocess.Engine{})

	g.Expect(err).To(Succeed())
	g.Expect(report.Cases[0].Outcomes).To(And(
		HaveKeyWithValue("webhook", HaveField("Verdict", spec.Accepted)),
		HaveKeyWithValue("cel", HaveField("Verdict", spec.Rejected))))
}

// registering returns the fixture's suite, whose baseline has further manifests.
func registering(manifests ...string) *spec.Suite {
	suite := typed.Must(spec.Load(project))
	for _, text := range manifests {
		suite.Targets[0].Manifests = append(suite.Targets[0].Manifests, spec.Manifest{Data: []byte(text)})
	}
	return suite
}

var secondWebhook = strings.NewReplacer("name: kilns\n", "name: second\n", "/validate", "/second").
	Replace(fixture.Files()["webhook.yaml"])

func TestTheSuitesOwnRegistrationDecides(t *testing.T) {
	g, file := NewWithT(t), registering()
	suite := typed.Must(typed.WithBaseline(file, refusing(errors.New("no"))))
	deletion := spec.Request{Operation: spec.Delete, OldObject: typed.JSON(scheme, warm), Legacy: true}

	g.Expect(answer(t, suite, typed.Create(scheme, warm)).Verdict).To(Equal(spec.Rejected))
	g.Expect(answer(t, suite, deletion).Verdict).To(Equal(spec.Accepted))
	g.Expect(file.Targets[0].Webhook.Command).NotTo(BeEmpty(), "the suite that was given")
}

func TestARegisteredWebhookWithNoHookIsAnError(t *testing.T) {
	first := refusing(nil)
	first.Path = "/validate"
	suite := typed.Must(typed.WithBaseline(registering(secondWebhook), first))

	NewWithT(t).Expect(answer(t, suite, typed.Create(scheme, warm))).
		To(And(HaveField("Verdict", spec.Errored), HaveField("Message", ContainSubstring("no hook was given"))))
}

func TestMistakes(t *testing.T) {
	good, handler := refusing(nil), fixture.Webhook(1300)
	loose := &unstructured.Unstructured{}
	loose.SetGroupVersionKind(kilns.Kind)

	unregistered := registering()
	unregistered.Targets[0].Manifests = unregistered.Targets[0].Manifests[:1]
	withOven := *unregistered
	withOven.Cases = []spec.Case{{Name: "bake", Request: spec.Request{Object: []byte(`{"kind": "Oven"}`)}}}

	g := NewWithT(t)
	refuses := func(want string, suite *spec.Suite, hooks ...typed.Hook) {
		t.Helper()
		g.Expect(typed.WithBaseline(suite, hooks...)).Error().To(MatchError(ContainSubstring(want)))
	}

	refuses("has no hook", registering())
	refuses("need a baseline", typed.Must(registering().Select("cel")), good)
	refuses("lacks its Kind", registering(), typed.Hook{Handler: handler})
	refuses("write one such as", unregistered, typed.Hook{Kind: kilns.Kind, Handler: handler, Path: "v"})
	refuses("the scheme lacks", registering(), typed.Validator(runtime.NewScheme(), warm, kilns.Rules(1)))
	refuses("takes a *kilns.Kiln", registering(), typed.Validator(scheme, loose, kilns.Rules(1)))
	refuses("register no mutating", registering(), typed.Hook{Kind: kilns.Kind, Handler: handler, Mutating: true})
	refuses("at /validate and /second", registering(secondWebhook), good)
	refuses("two hooks for Kiln", unregistered, good, good)
	refuses("no hook is for Oven", &withOven, good)
	refuses("remove its Operations", registering(),
		typed.Hook{Kind: kilns.Kind, Handler: handler, Subresources: []string{}})

	g.Expect(typed.Suite("nowhere", good)).Error().To(MatchError(ContainSubstring("nowhere")))
	g.Expect(typed.Suite("../../apis/crds", good)).Error().To(MatchError(ContainSubstring("crds has no CRD for Kiln")))
}
