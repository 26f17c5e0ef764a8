package inprocess

import (
	"net/http"
	"time"

	"github.com/google/uuid"
	jsonpatch "gopkg.in/evanphx/json-patch.v4"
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

// The settings of a kube-apiserver with no flags.
const (
	requestTimeout = time.Minute
	maxBodySize    = 3 << 20
	serverCount    = 1
)

// A server bounds the copies of a JSON Patch by this variable, which only its own start sets.
func init() { jsonpatch.AccumulatedCopySizeLimit = maxBodySize }

// allowAll changes no verdict, because a target that asks the authorizer is refused.
var allowAll authorizer.UnconditionalAuthorizer = authorizerfactory.NewAlwaysAllowAuthorizer()

// newHandler returns the API server's handler for the CRDs.
func newHandler(bundle *manifest.Bundle, chain admission.Interface) (http.Handler, error) {
	informer := externalversions.NewSharedInformerFactory(nil, 0).Apiextensions().V1().CustomResourceDefinitions()
	for _, crd := range bundle.CRDs {
		if err := informer.Informer().GetIndexer().Add(established(crd.Value)); err != nil {
			return nil, err
		}
	}

	crds, err := apiserver.NewCustomResourceDefinitionHandler(
		nil, nil, // no request is for discovery
		informer, http.NotFoundHandler(), storageOptions{}, chain,
		nil,                                          // no CRD is yet to be established
		webhookutil.NewDefaultServiceResolver(), nil, // no conversion webhook is called
		serverCount, allowAll, requestTimeout, requestTimeout, map[string]*openapi.Schema{}, maxBodySize,
	)
	if err != nil {
		return nil, err
	}

	handler := impersonation.WithImpersonation(crds, allowAll, apiserver.Codecs)
	handler = filters.WithRequestInfo(handler, &request.RequestInfoFactory{APIPrefixes: sets.NewString("apis")})
	return filters.WithAuditInit(filters.WithWarningRecorder(handler)), nil
}

// established returns a copy of a CRD as the server's controllers leave it.
func established(crd *apiextensionsv1.CustomResourceDefinition) *apiextensionsv1.CustomResourceDefinition {
	crd = crd.DeepCopy()
	crd.UID = types.UID(uuid.NewString())
	crd.Status.AcceptedNames = crd.Spec.Names

	// With no time on the condition, the handler does not pause for a CRD that is new.
	crd.Status.Conditions = []apiextensionsv1.CustomResourceDefinitionCondition{
		{Type: apiextensionsv1.Established, Status: apiextensionsv1.ConditionTrue},
	}
	return crd
}
