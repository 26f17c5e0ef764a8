package probe

import (
	"crypto/sha256"
	"fmt"

	"github.com/unhook/unhook/spec"
)

// ID tells requests apart. It is a hash, so that a long hunt need not keep every request that it has made.
type ID [16]byte

// ID returns the ID of the probe's request.
func (p Probe) ID() ID { return IDOf(p.Request()) }

// IDOf returns the ID of what [Probe.Request] gave.
func IDOf(request spec.Request) ID {
	hash := sha256.New()

	// A hash takes every write.
	_, _ = fmt.Fprintf(hash, "%s\n%s\n%s\n", request.Object, request.OldObject, request.Given)
	_, _ = fmt.Fprintf(hash, "%s %t %s", request.Subresource, request.Legacy, request.FieldValidation)
	_, _ = fmt.Fprintf(hash, "\n%s %q %s\n", request.Method, request.Manager, request.Patch)
	if request.User != nil {
		_, _ = fmt.Fprintf(hash, "%q", *request.User)
	}

	return ID(hash.Sum(nil))
}
