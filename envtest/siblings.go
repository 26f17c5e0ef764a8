package envtest

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/unhook/unhook/internal/admit"
	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/manifest"
	"github.com/unhook/unhook/spec"
)

// installSiblings stores the manifests' custom resources in turn, for the webhook to read.
// One that the server refuses would be in no cluster either, so it is only a finding.
func (d *dataStage) installSiblings(ctx context.Context) (findings []spec.Finding, err error) {
	for _, object := range d.bundle.Siblings {
		err := admit.NewAsker(d.bundle, nil).Give(ctx, d, object.JSON)

		switch {
		case err == nil:
			d.siblings = append(d.siblings, d.stored[len(d.stored)-1])
		case admit.Errored(err).Fault == spec.FaultCase:
			findings = append(findings, refusedSibling(object, err))
		default:
			return nil, object.Node.Errorf("%w", err)
		}
	}
	return findings, nil
}

func refusedSibling(object manifest.Object, err error) spec.Finding {
	return spec.Finding{
		Kind: spec.FindingRefusedObject, Status: spec.StatusPass, Position: object.Position(),
		Message: fmt.Sprintf("%v; the webhook cannot read it until you mend it", err),
	}
}

// siblingUnderTest returns the sibling that has the name of the request's own object, if there is one.
func (s *server) siblingUnderTest(request spec.Request) (admit.Object, bool) {
	if len(s.siblings) == 0 {
		return admit.Object{}, false
	}

	raw := request.Object
	if raw == nil {
		raw = request.OldObject
	}
	head := jsonval.HeadOf(raw)
	kind := schema.FromAPIVersionAndKind(head.APIVersion, head.Kind).GroupKind()

	// Of two with one name, the later was stored over the earlier.
	for _, sibling := range slices.Backward(s.siblings) {
		inNamespace := sibling.Namespace == "" || sibling.Namespace == cmp.Or(head.Namespace, metav1.NamespaceDefault)
		if sibling.Resource.GVK().GroupKind() == kind && sibling.Name == head.Name && inNamespace {
			return sibling, true
		}
	}
	return admit.Object{}, false
}

// hide removes a stored object until the stage is cleared.
func (s *stage) hide(ctx context.Context, object admit.Object) error {
	s.overwritten = append(s.overwritten, object)

	object.JSON = nil
	return s.restore(ctx, object)
}
