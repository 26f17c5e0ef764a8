package envtest

import (
	"context"
	"fmt"
	"path"
	"strconv"

	clientv3 "go.etcd.io/etcd/client/v3"

	"github.com/unhook/unhook/internal/admit"
)

// Objects are written to etcd itself. Only so can a legacy object be stored past
// the rules, and any object be removed past its finalizers and the delete rules.

// prefixes holds the built-in resources whose keys do not start with their names.
var prefixes = map[string]string{
	"nodes": "minions", "services": "services/specs", "endpoints": "services/endpoints",
	"replicationcontrollers": "controllers", "ingresses": "ingress",
}

func keyOf(object admit.Object) string {
	prefix := object.Resource.Resource
	if object.Resource.Custom {
		prefix = object.Resource.Group + "/" + prefix
	} else if other, ok := prefixes[prefix]; ok {
		prefix = other
	}
	return path.Join("/registry", prefix, object.Namespace, object.Name)
}

// write stores value, or deletes the object if that is nil. It returns the new
// resourceVersion, which is empty after a delete, and the earlier value.
func (p *plane) write(ctx context.Context, object admit.Object, value []byte) (version string, earlier []byte, err error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	if value == nil {
		_, err = p.etcd.Delete(ctx, keyOf(object))
	} else if put, putErr := p.etcd.Put(ctx, keyOf(object), string(value), clientv3.WithPrevKV()); putErr != nil {
		err = putErr
	} else if version = strconv.FormatInt(put.Header.Revision, 10); put.PrevKv != nil {
		earlier = put.PrevKv.Value
	}
	if err != nil {
		return "", nil, fmt.Errorf("etcd did not store %s %s: %w", object.Resource.Kind, object.Name, err)
	}
	return version, earlier, nil
}
