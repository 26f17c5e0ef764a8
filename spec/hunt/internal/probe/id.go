package probe

import (
	"crypto/sha256"
	"fmt"

	"github.com/unhook/unhook/spec"
)

// ID tells requests apart.
type ID [16]byte

// IDOf returns the ID of what [Probe.Request] gave.
func IDOf(request spec.Request) ID {
	hash := sha256.New()
	// A hash takes every write.
	_, _ = fmt.Fprintf(hash, "%s\n%s\n%s\n%s %t %s", request.Object, request.OldObject, request.Given, request.Subresource, request.Legacy, request.FieldValidation)
	if request.User != nil {
		_, _ = fmt.Fprintf(hash, "%q", *request.User)
	}
	return ID(hash.Sum(nil))
}
