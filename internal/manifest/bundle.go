package manifest

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	storagenames "k8s.io/apiserver/pkg/storage/names"
	kubejson "sigs.k8s.io/json"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/source"
	"github.com/unhook/unhook/spec"
)

// Typed is a manifest with its Go value, which has the server's defaults.
type Typed[T any] struct {
	Object
	Value *T
}

// Bundle is what admission needs of a target's manifests. Each list of typed manifests is
// sorted by name. Policies and bindings are held as v1, in whichever version they were written.
type Bundle struct {
	CRDs               []Typed[apiextensionsv1.CustomResourceDefinition]
	ValidatingWebhooks []Typed[admissionv1.ValidatingWebhookConfiguration]
	MutatingWebhooks   []Typed[admissionv1.MutatingWebhookConfiguration]
	Policies           []Typed[admissionv1.ValidatingAdmissionPolicy]
	Bindings           []Typed[admissionv1.ValidatingAdmissionPolicyBinding]
	MutatingPolicies   []Typed[admissionv1.MutatingAdmissionPolicy]
	MutatingBindings   []Typed[admissionv1.MutatingAdmissionPolicyBinding]

	// Unstripped are the CRDs that stripConversion changed, as they were before. A server must take these too.
	Unstripped []Typed[apiextensionsv1.CustomResourceDefinition]

	// Data are the namespaces, first, and then the parameters and other objects
	// that policies and webhooks can read.
	Data []Object
	// Siblings are the other custom resources, in the manifests' order. A webhook's command
	// may list them, as one does that keeps a field unique.
	Siblings []Object
	// Certificates are cert-manager's, for which unhook stands in.
	Certificates []Object
	// Skipped names the objects that admission does not need.
	Skipped []string
	// Findings are the faults that do not stop the target from running.
	Findings []spec.Finding

	// outlines are of the CRDs before stripConversion.
	outlines []spec.CRD
}

// Load reads a target's manifests, and refuses admission configuration that a
// server would.
func Load(ctx context.Context, target spec.Target) (*Bundle, error) {
	objects, err := Read(ctx, target)
	if err != nil {
		return nil, err
	}

	b := &Bundle{}
	objects = b.withoutHelmHooks(objects, target)
	if err := b.addConfiguration(lists.Filter(objects, Object.isAdmission)); err != nil {
		return nil, err
	}

	b.outline(target.StripCEL)
	b.setDefaults()
	if target.StripConversion {
		b.stripConversion()
	}
	if err := b.validate(); err != nil {
		return nil, err
	}

	others := lists.Filter(objects, func(object Object) bool { return !object.isAdmission() })
	if err := b.addData(others, target); err != nil {
		return nil, err
	}

	b.findPassedOver(others)
	b.findUnbound()
	if target.Webhook == nil {
		b.findChartCRDs()
		b.dropRegistrations(target.Name)
	} else if !b.callsWebhook() {
		return nil, source.Position(target.Position).Errorf("the webhook would never be called, since no manifest " +
			"registers it; add its ValidatingWebhookConfiguration or MutatingWebhookConfiguration")
	}
	return b, nil
}

// Configuration lists the registrations, the policies and the bindings.
func (b *Bundle) Configuration() []Object {
	return slices.Concat(
		objectsOf(b.MutatingWebhooks), objectsOf(b.ValidatingWebhooks),
		objectsOf(b.Policies), objectsOf(b.MutatingPolicies), objectsOf(b.Bindings), objectsOf(b.MutatingBindings),
	)
}

func objectsOf[T any](manifests []Typed[T]) []Object {
	return lists.Map(manifests, func(typed Typed[T]) Object { return typed.Object })
}

// distinct drops repeats and sorts by name. It refuses two objects of one name that differ.
func distinct(objects []Object) ([]Object, error) {
	var kept []Object
	var errs []error
	first := map[string]Object{}

	for _, object := range objects {
		key := object.GroupKind().Group + " " + object.String()
		earlier, seen := first[key]

		if !seen || object.Name == "" {
			first[key] = object
			kept = append(kept, object)
		} else if !bytes.Equal(jsonval.Canonical(earlier.JSON), jsonval.Canonical(object.JSON)) {
			errs = append(errs,
				object.Node.Errorf("%s is also at %s, and differs; keep one", object, earlier.Position()))
		}
	}

	slices.SortStableFunc(kept, func(a, b Object) int { return cmp.Compare(a.Name, b.Name) })
	return kept, errors.Join(errs...)
}

// named gives admission configuration the names that a server would. It drops a
// namespace, which these kinds do not have, and completes a generateName.
func named(objects []Object) []Object {
	objects = slices.Clone(objects)
	for i, object := range objects {
		objects[i].Namespace = ""
		if prefix := object.GenerateName; object.Name == "" && prefix != "" {
			objects[i].Name = fmt.Sprintf("%.*s%05d", storagenames.MaxGeneratedNameLength, prefix, i)
		}
	}
	return objects
}

// addConfiguration decodes the objects that configure admission.
func (b *Bundle) addConfiguration(objects []Object) error {
	objects, err := distinct(named(objects))

	errs := []error{err}
	for _, object := range objects {
		errs = append(errs, b.add(object))
	}
	return source.Sorted(errs...)
}

func (b *Bundle) add(object Object) error {
	if err := object.checkType(); err != nil {
		return err
	}

	switch object.Kind {
	case crdKind:
		return b.addCRD(object)
	case validatingWebhooksKind:
		return addStrictly(&b.ValidatingWebhooks, object)
	case mutatingWebhooksKind:
		return addStrictly(&b.MutatingWebhooks, object)
	case validatingPolicyKind:
		return addStrictly(&b.Policies, object)
	case validatingBindingKind:
		return addStrictly(&b.Bindings, object)
	case mutatingPolicyKind:
		return addStrictly(&b.MutatingPolicies, object)
	default:
		return addStrictly(&b.MutatingBindings, object)
	}
}

// addStrictly refuses an unknown field, since a misspelt key in a policy drops a rule in silence.
func addStrictly[T any](list *[]Typed[T], object Object) error {
	typed, unknown, err := decode[T](object)
	if err != nil {
		return err
	}
	if len(unknown) > 0 {
		return object.Refusal(errors.Join(unknown...))
	}

	*list = append(*list, typed)
	return nil
}

// addCRD is lenient, as helm is: released CRDs do carry fields that no server knows.
func (b *Bundle) addCRD(object Object) error {
	crd, unknown, err := decode[apiextensionsv1.CustomResourceDefinition](object)
	if err != nil {
		return err
	}

	for _, field := range unknown {
		b.addFinding(spec.FindingUnknownField, spec.StatusPass, object,
			"has an %s, which the server drops; mend or remove it", field)
	}

	crd.Value.Status = apiextensionsv1.CustomResourceDefinitionStatus{}
	b.CRDs = append(b.CRDs, crd)
	return nil
}

// decode also returns an error for each field that T does not have.
func decode[T any](object Object) (typed Typed[T], unknown []error, err error) {
	typed = Typed[T]{Object: object, Value: new(T)}

	unknown, err = kubejson.UnmarshalStrict(withoutServerFields(object.JSON), typed.Value)
	if err != nil {
		return typed, nil, object.Refusal(err)
	}

	if metadata, err := meta.Accessor(typed.Value); err == nil { // each admission kind has it
		metadata.SetNamespace(object.Namespace)
		metadata.SetName(object.Name)
	}
	return typed, unknown, nil
}

// withoutServerFields lets an export from a cluster serve as a manifest.
func withoutServerFields(raw []byte) json.RawMessage {
	if !bytes.Contains(raw, []byte(`"resourceVersion"`)) {
		return raw
	}

	return jsonval.EditMetadata(raw, func(metadata map[string]json.RawMessage) {
		for _, key := range []string{"resourceVersion", "uid", "managedFields", "generation"} {
			delete(metadata, key)
		}
	})
}
