package plane

import (
	"context"
	"fmt"
	"strings"

	"github.com/google/uuid"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/unhook/unhook/internal/admit"
	"github.com/unhook/unhook/internal/manifest"
)

// Account returns a ServiceAccount that has only a name.
func Account(namespace, name string) admit.Object {
	return bareObject(serviceAccounts, namespace, name, "")
}

// Exists reports whether an object is stored at an address.
func (p *Plane) Exists(ctx context.Context, at admit.Object) (bool, error) {
	_, err := Get[metav1.PartialObjectMetadata](ctx, p, at)
	if apierrors.IsNotFound(err) {
		return false, nil
	}
	return err == nil, err
}

// bareObject returns an object as it is stored, with some members beside its metadata. It is the same on every server.
func bareObject(resource manifest.Resource, namespace, name, members string) admit.Object {
	address := strings.Join([]string{resource.Group, resource.Resource, namespace, name}, "/")
	if members != "" {
		members = "," + members
	}

	const format = `{"apiVersion":%q,"kind":%q,` +
		`"metadata":{"namespace":%q,"name":%q,"uid":%q,"creationTimestamp":"2020-01-01T00:00:00Z"}%s}`
	return admit.Object{
		Resource: resource, Namespace: namespace, Name: name,
		JSON: fmt.Appendf(nil, format, resource.GroupVersion(), resource.Kind,
			namespace, name, uuid.NewSHA1(uuid.NameSpaceURL, []byte(address)), members),
	}
}
