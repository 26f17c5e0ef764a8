// Package rules is a library of validation, in a module of its own.
package rules

import (
	"context"
	"errors"
	"fmt"

	"knative.dev/pkg/apis"
)

type Reed struct{}

func (*Reed) Validate(context.Context) *apis.FieldError {
	return apis.ErrGeneric("the library's own hook")
}
func (*Reed) SetDefaults(context.Context) {}

func SetUpWebhook() {}

func Name(name string) error {
	if name == "" {
		return errors.New("the library wants a name")
	}
	return nil
}

func Refuse(why string, values ...any) error { return fmt.Errorf(why, values...) }

func Unused() error { return errors.New("nothing calls this") }

const Silk = "silk"

var (
	Widest   = struct{ Name, Maker string }{Name: "grand", Maker: "none"}
	Reserved = map[string]string{Silk: "is dear", "wool": "is hot"}
	Fibres   = []string{Silk, "flax"}
)
