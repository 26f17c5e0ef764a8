package webhook

import (
	"context"

	"knative.dev/pkg/apis"
	"knative.dev/pkg/unstructured"
)

type GenericCRD interface {
	Validate(context.Context) *apis.FieldError
	SetDefaults(context.Context)
}

type Callback struct{}

func NewCallback(func(context.Context, *unstructured.Unstructured) error) Callback { return Callback{} }

func Serve(map[string]GenericCRD, ...Callback) {}
