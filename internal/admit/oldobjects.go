package admit

import (
	"context"
	"crypto/sha256"

	"k8s.io/utils/lru"

	"github.com/unhook/unhook/spec"
)

const (
	maxOldObjects    = 1024
	maxOldObjectSize = 32 << 10
)

// OldObjects remembers what targets made of the old objects that they admitted, so that many updates of
// one object cost one create, as they do in a cluster. It is safe for concurrent use.
type OldObjects struct{ recent *lru.Cache }

// NewOldObjects returns an empty memory, which keeps the latest objects that it is told of.
func NewOldObjects() *OldObjects { return &OldObjects{recent: lru.New(maxOldObjects)} }

type oldObjectsKey struct{}

// In returns a context whose requests share the memory. Any other request has its old object admitted anew.
func (o *OldObjects) In(ctx context.Context) context.Context {
	return context.WithValue(ctx, oldObjectsKey{}, o)
}

// oldKey is all that the admission of an old object rests on.
type oldKey struct {
	target          *Asker
	written         [sha256.Size]byte
	applied         bool
	fieldValidation string
}

// oldObjectsFor returns nil if the request's old object is not one to remember. Given objects may change what
// admission makes of it, and in a built-in kind the server makes up values that are masked by their age.
func oldObjectsFor(ctx context.Context, request spec.Request, old Object) *OldObjects {
	if len(request.Given) > 0 || !old.Resource.Custom || len(old.JSON) > maxOldObjectSize {
		return nil
	}

	memory, _ := ctx.Value(oldObjectsKey{}).(*OldObjects)
	return memory
}

// recall returns the object as it was stored. o may be nil.
func (o *OldObjects) recall(key oldKey) (stored Object, found bool) {
	if o == nil {
		return Object{}, false
	}

	value, _ := o.recent.Get(key)
	stored, found = value.(Object)
	return stored, found
}

// remember passes over an object that rests on the order of mutating policies, since only
// its admission tells the request so. o may be nil.
func (o *OldObjects) remember(key oldKey, stored storedObject) {
	if o != nil && !stored.dependsOnOrder {
		o.recent.Add(key, stored.Object)
	}
}
