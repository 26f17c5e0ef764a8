// Package subresource says how each of Kubernetes' own subresources is written to.
package subresource

import (
	"maps"
	"slices"
)

// The two that a custom resource can have.
const (
	Status = "status"
	Scale  = "scale"
)

// The operations, as admission names them. A subresource that can only be read has none.
const (
	Create  = "CREATE"
	Update  = "UPDATE"
	Connect = "CONNECT"
)

// Subresource is what is known of one.
type Subresource struct {
	Operation string
	// APIVersion and Kind are those of the request's body. They are empty if that is the object itself.
	APIVersion, Kind string
}

var known = map[string]Subresource{
	Status:                {Operation: Update},
	"approval":            {Operation: Update},
	"ephemeralcontainers": {Operation: Update},
	"finalize":            {Operation: Update},
	"resize":              {Operation: Update},

	Scale:      {Update, "autoscaling/v1", "Scale"},
	"binding":  {Create, "v1", "Binding"},
	"eviction": {Create, "policy/v1", "Eviction"},
	"token":    {Create, "authentication.k8s.io/v1", "TokenRequest"},

	"attach":      {Operation: Connect},
	"exec":        {Operation: Connect},
	"portforward": {Operation: Connect},
	"proxy":       {Operation: Connect},
	"log":         {},
}

// Find returns the subresource of that name. One that is not known is taken to be written as the status is.
func Find(name string) (found Subresource, isKnown bool) {
	found, isKnown = known[name]
	if !isKnown {
		found.Operation = Update
	}
	return found, isKnown
}

// Of is [Find] for a caller that need not know whether the name is known.
func Of(name string) Subresource {
	found, _ := Find(name)
	return found
}

// Names lists the known subresources, in order.
func Names() []string { return slices.Sorted(maps.Keys(known)) }

// HasOwnKind reports whether a request sends something other than the object, as one to scale sends a Scale.
func (s Subresource) HasOwnKind() bool { return s.Kind != "" }
