package manifest

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/unhook/unhook/internal/source"
	"github.com/unhook/unhook/spec"
)

// Refusal is the error of a manifest that a server would not take. It wraps [spec.ErrRefused].
type Refusal struct {
	// Object names the manifest, such as "ValidatingAdmissionPolicy limits".
	Object string
	Reason string
}

func (r *Refusal) Error() string {
	return fmt.Sprintf("%s is %s: %s", r.Object, spec.ErrRefused, r.Reason)
}

func (r *Refusal) Unwrap() error { return spec.ErrRefused }

// Refusal returns a [*Refusal] of the object, placed where the object is written.
func (o Object) Refusal(reason error) error { return o.RefusalAt(o.Node, reason) }

// RefusalAt returns a [*Refusal] of the object, placed at one of its parts.
func (o Object) RefusalAt(part source.Node, reason error) error {
	return part.Errorf("%w", &Refusal{Object: o.String(), Reason: reason.Error()})
}

// Reasons joins why a server refused a manifest, one to a line and in a fixed order.
func Reasons(reasons []string) error {
	reasons = slices.Compact(slices.Sorted(slices.Values(reasons)))
	if len(reasons) == 1 {
		return errors.New(reasons[0])
	}
	return errors.New("\n    " + strings.Join(reasons, "\n    "))
}
