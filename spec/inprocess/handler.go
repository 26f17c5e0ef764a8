package inprocess

import (
	"context"
	"net/http"
	"time"

	"github.com/google/uuid"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apiextensions-apiserver/pkg/apiserver"
	"k8s.io/apiextensions-apiserver/pkg/client/informers/externalversions"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apiserver/pkg/admission"
	"k8s.io/apiserver/pkg/authorization/authorizer"
	"k8s.io/apiserver/pkg/authorization/authorizerfactory"
	"k8s.io/apiserver/pkg/endpoints/filters"
	"k8s.io/apiserver/pkg/endpoints/filters/impersonation"
	"k8s.io/apiserver/pkg/endpoints/request"
	webhookutil "k8s.io/apiserver/pkg/util/webhook"
	openapi "k8s.io/kube-openapi/pkg/validation/spec"

	"github.com/unhook/unhook/internal/manifest"
)

// The limits of a kube-apiserver with no flags.
const (
	requestTimeout = time.Minute
	maxBodySize    = 3 << 20
)

// allowAll is sound because a target that asks the authorizer is refused.
var allowAll authorizer.UnconditionalAuthorizer = authorizerfactory.NewAlwaysAllowAuthorizer()

// newHandler returns the API server's handler for the CRDs.
func newHandler(bundle *manifest.Bundle, chain admission.Interface) (http.Handler, error) {
	informer := externalversions.NewSharedInformerFactory(nil, 0).Apiextensions().V1().CustomResourceDefinitions()
	for _, each := range bundle.CRDs {
		crd := each.Value.DeepCopy()
		crd.UID = types.UID(uuid.NewString())
		crd.Status.AcceptedNames = crd.Spec.Names
		// With no time on it, the handler does not pause for a CRD that is new.
		crd.Status.Conditions = []apiextensionsv1.CustomResourceDefinitionCondition{{Type: apiextensionsv1.Established, Status: apiextensionsv1.ConditionTrue}}
		if err := informer.Informer().GetIndexer().Add(crd); err != nil {
			return nil, err
		}
	}
	crds, err := apiserver.NewCustomResourceDefinitionHandler(nil, nil, informer, http.NotFoundHandler(), storageOptions{}, chain, nil,
		webhookutil.NewDefaultServiceResolver(), nil, 1, allowAll, requestTimeout, requestTimeout, map[string]*openapi.Schema{}, maxBodySize)
	if err != nil {
		return nil, err
	}
	handler := impersonation.WithImpersonation(crds, allowAll, apiserver.Codecs)
	handler = filters.WithRequestInfo(handler, &request.RequestInfoFactory{APIPrefixes: sets.NewString("apis")})
	return filters.WithAuditInit(filters.WithWarningRecorder(handler)), nil
}

// lateChain lets the handler store the manifests' objects before there is a chain.
type lateChain struct{ *server }

func (c lateChain) Handles(operation admission.Operation) bool {
	return c.chain != nil && c.chain.Handles(operation)
}

func (c lateChain) Admit(ctx context.Context, a admission.Attributes, o admission.ObjectInterfaces) error {
	if mutator, ok := c.chain.(admission.MutationInterface); ok {
		return mutator.Admit(ctx, a, o)
	}
	return nil
}

func (c lateChain) Validate(ctx context.Context, a admission.Attributes, o admission.ObjectInterfaces) error {
	if validator, ok := c.chain.(admission.ValidationInterface); ok {
		return validator.Validate(ctx, a, o)
	}
	return nil
}
