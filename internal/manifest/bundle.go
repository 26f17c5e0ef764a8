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
	"k8s.io/apimachinery/pkg/runtime/schema"
	kubejson "sigs.k8s.io/json"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/source"
	"github.com/unhook/unhook/spec"
)

// Typed is a manifest with its Go value, which has the server's defaults.
type Typed[T any] struct {
	Object
	Value *T
}

// Bundle is what admission needs of a target's manifests. Policies and bindings
// are held as v1, in whichever version they were written, and sorted by name.
type Bundle struct {
	CRDs               []Typed[apiextensionsv1.CustomResourceDefinition]
	ValidatingWebhooks []Typed[admissionv1.ValidatingWebhookConfiguration]
	MutatingWebhooks   []Typed[admissionv1.MutatingWebhookConfiguration]
	Policies           []Typed[admissionv1.ValidatingAdmissionPolicy]
	Bindings           []Typed[admissionv1.ValidatingAdmissionPolicyBinding]
	MutatingPolicies   []Typed[admissionv1.MutatingAdmissionPolicy]
	MutatingBindings   []Typed[admissionv1.MutatingAdmissionPolicyBinding]
	// Data are the namespaces, first, and then the parameters and other objects
	// that policies and webhooks read.
	Data []Object
	// Certificates are cert-manager's, for which unhook stands in.
	Certificates []Object
	Skipped      []string
	Findings     []spec.Finding
}

// Load reads a target's manifests, and refuses admission configuration that a
// server would.
func Load(ctx context.Context, target spec.Target) (*Bundle, error) {
	objects, err := Read(ctx, target)
	if err != nil {
		return nil, err
	}
	b := &Bundle{}
	rest := slices.DeleteFunc(slices.Clone(objects), Object.isAdmission)
	objects, err = distinct(slices.DeleteFunc(objects, func(o Object) bool { return !o.isAdmission() }))
	errs := []error{err}
	for _, object := range objects {
		errs = append(errs, b.take(object))
	}
	if err := source.Sorted(errs...); err != nil {
		return nil, err
	}
	if target.StripCEL {
		b.stripCEL()
	}
	b.setDefaults()
	if err := source.Sorted(b.validate()...); err != nil {
		return nil, err
	}
	if err := b.takeData(rest); err != nil {
		return nil, err
	}
	b.findUnbound()
	return b, b.wire(target)
}

// distinct drops repeats, and refuses two objects of one name that differ.
func distinct(objects []Object) ([]Object, error) {
	var errs []error
	first := map[string]Object{}
	objects = slices.DeleteFunc(objects, func(object Object) bool {
		key := object.GroupKind().Group + " " + object.String()
		earlier, seen := first[key]
		if !seen || object.Name == "" {
			first[key] = object
			return false
		}
		if !bytes.Equal(jsonval.Canonical(earlier.JSON), jsonval.Canonical(object.JSON)) {
			errs = append(errs, object.Node.Errorf("%s is also at %s, and differs; keep one", object, earlier.Position()))
		}
		return true
	})
	slices.SortStableFunc(objects, func(a, b Object) int { return cmp.Compare(a.Name, b.Name) })
	return objects, errors.Join(errs...)
}

func (b *Bundle) take(object Object) error {
	if err := object.checkType(); err != nil {
		return err
	}
	switch object.Kind {
	case "CustomResourceDefinition":
		return b.takeCRD(object)
	case "ValidatingWebhookConfiguration":
		return add(&b.ValidatingWebhooks, object)
	case "MutatingWebhookConfiguration":
		return add(&b.MutatingWebhooks, object)
	case "ValidatingAdmissionPolicy":
		return add(&b.Policies, object)
	case "ValidatingAdmissionPolicyBinding":
		return add(&b.Bindings, object)
	case "MutatingAdmissionPolicy":
		return add(&b.MutatingPolicies, object)
	}
	return add(&b.MutatingBindings, object)
}

// add is strict, since a misspelt key in a policy drops a rule in silence.
func add[T any](list *[]Typed[T], object Object) error {
	typed, unknown, err := decode[T](object)
	if err == nil && len(unknown) > 0 {
		err = object.Refusal(errors.Join(unknown...))
	}
	*list = append(*list, typed)
	return err
}

// takeCRD is lenient, as helm is: released CRDs do carry fields that no server knows.
func (b *Bundle) takeCRD(object Object) error {
	crd, unknown, err := decode[apiextensionsv1.CustomResourceDefinition](object)
	crd.Value.Status = apiextensionsv1.CustomResourceDefinitionStatus{}
	b.CRDs = append(b.CRDs, crd)
	for _, field := range unknown {
		b.find(spec.FindingUnknownField, spec.StatusPass, object, "%s has an %s, which the server drops; mend or remove it", object, field)
	}
	return err
}

func decode[T any](object Object) (typed Typed[T], unknown []error, err error) {
	typed = Typed[T]{object, new(T)}
	if unknown, err = kubejson.UnmarshalStrict(withoutServerFields(object.JSON), typed.Value); err != nil {
		err = object.Refusal(err)
	}
	return typed, unknown, err
}

// withoutServerFields lets an export from a cluster serve as a manifest.
func withoutServerFields(raw []byte) json.RawMessage {
	if !bytes.Contains(raw, []byte(`"resourceVersion"`)) {
		return raw
	}
	return jsonval.EditMetadata(raw, func(metadata map[string]json.RawMessage) {
		for _, key := range jsonval.GeneratedMetadata {
			delete(metadata, key)
		}
	})
}

// takeData finds no fault in what it passes over, since helm would install that.
func (b *Bundle) takeData(objects []Object) error {
	needed := []schema.GroupKind{{Kind: "Namespace"}, {Kind: "ConfigMap"}, {Kind: "Secret"}, {Kind: "Service"}}
	for _, kind := range b.ParamKinds() {
		needed = append(needed, kind.GroupKind())
	}
	authorizes := b.UsesAuthorizer() != nil
	for _, object := range objects {
		kind := object.GroupKind()
		switch {
		case kind == schema.GroupKind{Group: "cert-manager.io", Kind: "Certificate"}:
			b.Certificates = append(b.Certificates, object)
		case kind == schema.GroupKind{Kind: "Service"} && object.Node.Get("spec", "externalName").Exists():
			b.Skipped = append(b.Skipped, object.String()) // no address in a manifest may be called
		case slices.Contains(needed, kind) || (authorizes && kind.Group == "rbac.authorization.k8s.io"):
			b.Data = append(b.Data, object)
		default:
			b.Skipped = append(b.Skipped, object.String())
		}
	}
	slices.Sort(b.Skipped)
	data, err := distinct(b.Data)
	b.Data = nil
	for _, object := range data {
		if object.Kind == "Namespace" {
			b.Data = slices.Insert(b.Data, 0, object)
		} else {
			b.Data = append(b.Data, object)
		}
		if object.Kind != "Service" { // charts do repeat its labels, and nothing reads them
			err = errors.Join(err, object.flaw)
		}
	}
	return source.Sorted(err)
}

// wire sets aside the registrations of a target with no webhook, so that the
// rest of it can still be compared.
func (b *Bundle) wire(target spec.Target) error {
	converting := slices.DeleteFunc(slices.Clone(b.CRDs), func(crd Typed[apiextensionsv1.CustomResourceDefinition]) bool { return !Converts(crd.Value) })
	if target.Webhook != nil {
		if len(b.Hooks())+len(converting) == 0 {
			return source.Position(target.Position).Errorf("the webhook would never be called, since no manifest registers it; add its ValidatingWebhookConfiguration or MutatingWebhookConfiguration")
		}
		return nil
	}
	dangling := func(object Object) {
		b.find(spec.FindingDangling, spec.StatusFail, object,
			"%s registers a webhook, and %s has none behind it: a cluster would fail or stall the requests that it matches; remove the registration", object, target.Name)
	}
	for _, each := range b.ValidatingWebhooks {
		if len(each.Value.Webhooks) > 0 {
			dangling(each.Object)
		}
	}
	for _, each := range b.MutatingWebhooks {
		if len(each.Value.Webhooks) > 0 {
			dangling(each.Object)
		}
	}
	for _, each := range converting {
		if len(each.Value.Spec.Versions) > 1 {
			dangling(each.Object)
		}
	}
	b.ValidatingWebhooks, b.MutatingWebhooks = nil, nil
	return nil
}

func (b *Bundle) find(kind spec.FindingKind, status spec.Status, object Object, format string, args ...any) {
	b.Findings = append(b.Findings, spec.Finding{Kind: kind, Status: status, Position: object.Position(), Message: fmt.Sprintf(format, args...)})
}
