// A program with the hooks of knative, of kubewebhook, and of a controller-runtime in which objects check themselves.
package main

import (
	"context"
	"slices"
	"strconv"

	"example.com/rules"
	"example.com/rules/errors"
	"github.com/slok/kubewebhook/validating"
	"knative.dev/pkg/apis"
	"knative.dev/pkg/unstructured"
	"knative.dev/pkg/webhook"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"
)

type Loom struct {
	Name  string
	Width int
}

func (l *Loom) Validate(ctx context.Context) (errs *apis.FieldError) {
	if apis.IsInUpdate(ctx) && l.Width < apis.GetBaseline(ctx).(*Loom).Width {
		// needs UPDATE: width below old width
		errs = errs.Also(apis.ErrGeneric("is narrower")) // want {is narrower}
	}
	if apis.IsInCreate(ctx) && l.Width > 9 {
		// needs CREATE: width above 9
		errs = errs.Also(apis.ErrGeneric("starts wide")) // want {starts wide}
	}
	if _, ok := rules.Reserved[l.Name]; ok || l.Name == rules.Widest.Name {
		// needs : name equal "silk" "wool" "grand"
		errs = errs.Also(apis.ErrGeneric("is reserved")) // want {is reserved}
	}
	if !slices.Contains(rules.Fibres, l.Name) {
		// needs : name unequal "silk" "flax"
		errs = errs.Also(apis.ErrGeneric("is no fibre")) // want {is no fibre}
	}
	switch l.Width {
	case 1:
		errs = errs.Also(apis.ErrMissingField("reed")) // want reed: {missing field(s)}
	case 2:
		errs = errs.Also(apis.ErrGeneric("is even", "width").ViaField("spec")) // want width: {is even}
	case 4:
		errs = errs.Also(apis.ErrGeneric("only a warning").At(apis.WarningLevel))
	case 5:
		errs = errs.Also(apis.ErrOutOfBoundsValue(l.Width, 1, 3, "width")) // want width: {expected 1 <=} %v <= 3
	case 3:
		errs = errs.Also(&apis.FieldError{Message: "is a literal"}) // want {is a literal}
	}
	if l.Name == "" {
		errs = errs.Also(apis.ErrInvalidValue(errs, "name")) // want name: {invalid value}: %v
	}
	return errs.Also(apis.ValidateObjectMetadata(l)) // want handoff knative.dev/pkg/apis
}

func (l *Loom) SetDefaults(context.Context) {
	if l.Width == 0 { // want branch if l.Width == 0
		l.Width = 10
	}
}

func callback(_ context.Context, object *unstructured.Unstructured) (all error) {
	if len(object.Object) == 0 {
		errors.AppendInto(&all, errors.Errorf("has %d fields", len(object.Object))) // want {has} %d {fields}
	}
	return all
}

type Spool struct{ Name string }

func (s *Spool) ValidateCreate() (admission.Warnings, error) {
	if _, err := strconv.Atoi(s.Name); err != nil {
		return nil, errors.Wrap(err, "is no number") // want {is no number:} %v (shared)
	}
	return nil, errors.Wrap(rules.Name(s.Name), "spool") // want {spool:} %v (shared)
}

func (s *Spool) Default() {
	if s.Name == "" { // want branch if s.Name == ""
		s.Name = "1"
	}
}

// Bobbin is in the scheme, and has no webhook.
type Bobbin struct{}

func (*Bobbin) ValidateCreate() (admission.Warnings, error) {
	return nil, errors.Errorf("is not served")
}

func (*Bobbin) Validate(context.Context) *apis.FieldError { return apis.ErrGeneric("is not served") }

func init() { builder.AddToScheme(&Spool{}, &Bobbin{}) }

func main() {
	webhook.Serve(map[string]webhook.GenericCRD{"Loom": &Loom{}}, webhook.NewCallback(callback))
	webhook.Serve(map[string]webhook.GenericCRD{"Reed": &rules.Reed{}}) // want handoff example.com/rules
	new(builder.WebhookBuilder).For(&Spool{})
	rules.SetUpWebhook() // want handoff example.com/rules

	validating.NewWebhook(func(_ context.Context, review *validating.AdmissionReview) (*validating.ValidatorResult, error) {
		if review.Name == "a" {
			return &validating.ValidatorResult{Valid: false, Message: "is not valid"}, nil // want {is not valid}
		}
		if review.Name == "b" {
			return nil, rules.Refuse("is %s by a library", "refused") // want {is refused by a library}
		}
		return &validating.ValidatorResult{Valid: true}, rules.Name(review.Name) // want handoff example.com/rules
	})
}
