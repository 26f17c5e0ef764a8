package plane_test

import (
	"context"
	"errors"
	"testing"

	. "github.com/onsi/gomega"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/unhook/unhook/envtest/internal/plane"
	"github.com/unhook/unhook/internal/manifest"
	"github.com/unhook/unhook/spec"
)

// The matrix lets a refusal pass on an older release, so a struggling server must not look like one.
func TestOnlyAVerdictOnAManifestIsARefusal(t *testing.T) {
	written := spec.Manifest{Path: "a.yaml", Data: []byte("{apiVersion: v1, kind: Namespace, metadata: {name: a}}")}
	objects, err := manifest.Read(t.Context(), spec.Target{Manifests: []spec.Manifest{written}})
	NewWithT(t).Expect(err).NotTo(HaveOccurred())

	invalid := apierrors.NewInvalid(schema.GroupKind{Kind: "Namespace"}, "a", field.ErrorList{
		field.Required(field.NewPath("y"), ""), field.Required(field.NewPath("x"), ""),
	})

	for _, row := range []struct {
		name    string
		err     error
		refused bool
		want    string
	}{
		{"invalid", invalid, true, "is refused: \n    x: Required value\n    y: Required value"},
		{"a bad request", apierrors.NewBadRequest("unreadable"), true, "is refused: unreadable"},
		{"a timeout", apierrors.NewTimeoutError("slow", 0), false, "a.yaml:1: Namespace a could not be installed"},
		{"a failure", apierrors.NewInternalError(errors.New("etcd")), false, "could not be installed"},
		{"an overload", apierrors.NewTooManyRequests("busy", 1), false, "could not be installed: busy"},
		{"no answer", context.Canceled, false, "context canceled"},
	} {
		t.Run(row.name, func(t *testing.T) {
			g := NewWithT(t)

			err := plane.InstallError(objects[0], row.err)

			g.Expect(err).To(MatchError(ContainSubstring(row.want)))
			g.Expect(errors.Is(err, spec.ErrRefused)).To(Equal(row.refused))
		})
	}
}
