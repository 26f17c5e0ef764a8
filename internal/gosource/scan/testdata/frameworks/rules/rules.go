// Package rules is a library of validation, in a module of its own.
package rules

import "errors"

func Name(name string) error {
	if name == "" {
		return errors.New("the library wants a name")
	}
	return nil
}

func Unused() error { return errors.New("nothing calls this") }
