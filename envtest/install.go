package envtest

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/unhook/unhook/internal/admit"
	"github.com/unhook/unhook/internal/manifest"
	"github.com/unhook/unhook/internal/source"
	"github.com/unhook/unhook/spec"
)

const crdPath = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions"

type typedCRD = manifest.Typed[apiextensionsv1.CustomResourceDefinition]

// refusal places a server's refusal at the manifest that caused it.
func refusal(object manifest.Object, err error) error {
	if _, refused := errors.AsType[refusedError](err); refused {
		return object.Refusal(err)
	}
	return err
}

func (s *server) installCRDs(ctx context.Context) error {
	errs, kept := make([]error, len(s.bundle.CRDs)), make([]*apiextensionsv1.CustomResourceDefinition, len(s.bundle.CRDs))
	var group errgroup.Group
	group.SetLimit(8)
	for i, crd := range s.bundle.CRDs {
		group.Go(func() error {
			kept[i], errs[i] = s.installCRD(ctx, crd)
			return errs[i]
		})
	}
	if group.Wait() != nil {
		return source.Sorted(errs...)
	}
	for i, crd := range s.bundle.CRDs {
		if sent, kept := countRules(crd.Value), countRules(kept[i]); kept < sent {
			s.bundle.Findings = append(s.bundle.Findings, spec.Finding{
				Kind: spec.FindingDropped, Status: spec.StatusFail, Position: crd.Position(),
				Message: fmt.Sprintf("Kubernetes %s takes %s and silently drops %d of its %d CEL rules and their options; keep the webhook there", s.version, crd, sent-kept, sent),
			})
		}
	}
	return nil
}

// countRules also counts optionalOldSelf, without which a rule never runs on a create.
func countRules(crd *apiextensionsv1.CustomResourceDefinition) (count int) {
	manifest.WalkSchemas(crd, func(_ string, _ []string, schema *apiextensionsv1.JSONSchemaProps) {
		for _, rule := range schema.XValidations {
			if count++; rule.OptionalOldSelf != nil && *rule.OptionalOldSelf {
				count++
			}
		}
	})
	return count
}

// installCRD returns the CRD as the server kept it, once it is served.
func (s *server) installCRD(ctx context.Context, each typedCRD) (*apiextensionsv1.CustomResourceDefinition, error) {
	crd := each.Value.DeepCopy()
	if config, ok := manifest.ConversionConfig(crd); ok {
		url := s.relayURL + s.relay.Route("conversion webhook", crd.Name, config)
		crd.Spec.Conversion.Webhook.ClientConfig = &apiextensionsv1.WebhookClientConfig{URL: &url, CABundle: s.certificate.Cert}
	}
	if _, err := exchange(ctx, s.plane, http.MethodPost, crdPath, crd); err != nil {
		return nil, refusal(each.Object, err)
	}
	path := crdPath + "/" + crd.Name
	err := s.await(ctx, "the establishment of "+crd.Name, func() (_ bool, err error) {
		if crd, err = exchange[apiextensionsv1.CustomResourceDefinition](ctx, s.plane, http.MethodGet, path, nil); err != nil {
			return false, err
		}
		for i, condition := range crd.Status.Conditions {
			if condition.Type == apiextensionsv1.NamesAccepted && condition.Status == apiextensionsv1.ConditionFalse {
				return false, each.Refusal(errors.New(condition.Message))
			}
			if condition.Type == apiextensionsv1.Established && condition.Status == apiextensionsv1.ConditionTrue {
				// The server holds each create for two seconds while a CRD is new.
				crd.Status.Conditions[i].LastTransitionTime = metav1.NewTime(time.Now().Add(-time.Hour))
				response, err := s.call(ctx, http.MethodPut, path+"/status", crd)
				return response.OK(), err
			}
		}
		return false, nil
	})
	for _, resource := range s.bundle.Resources() {
		if err == nil && resource.Resource+"."+resource.Group == each.Name {
			err = s.await(ctx, "a list of "+each.Name, func() (bool, error) {
				response, err := s.call(ctx, http.MethodGet, admit.Object{Resource: resource}.Path(""), nil)
				return response.OK(), err
			})
		}
	}
	return crd, err
}

// lasting is a stage that is never cleared.
type lasting struct{ *stage }

func (l lasting) Give(ctx context.Context, object admit.Object) error {
	l.data = append(l.data, object)
	return l.stage.Give(ctx, object)
}

// installData stores the manifests' built-in objects, which a webhook may need in
// order to start, or their custom resources, which may need it to convert them.
func (s *server) installData(ctx context.Context, custom bool) error {
	objects := slices.Clone(s.bundle.Data)
	for _, certificate := range s.bundle.Certificates {
		objects = append(objects, s.secretFor(certificate))
	}
	for _, object := range objects {
		if slices.ContainsFunc(s.bundle.Resources(), func(r manifest.Resource) bool { return r.GVK().GroupKind() == object.GroupKind() }) != custom {
			continue
		}
		if err := s.asker.Give(ctx, lasting{&stage{server: s}}, object.JSON); err != nil {
			return object.Node.Errorf("%w", err)
		}
	}
	return nil
}

// secretFor stands in for cert-manager.
func (s *server) secretFor(certificate manifest.Object) manifest.Object {
	secret := certificate
	secret.APIVersion, secret.Kind = "v1", "Secret"
	secret.JSON, _ = json.Marshal(map[string]any{ // strings and bytes always marshal
		"apiVersion": "v1", "kind": "Secret", "type": "kubernetes.io/tls",
		"metadata": map[string]string{"namespace": certificate.Namespace, "name": certificate.Node.Get("spec", "secretName").Text()},
		"data":     map[string][]byte{"tls.crt": s.certificate.Cert, "tls.key": s.certificate.Key, "ca.crt": s.certificate.Cert},
	})
	return secret
}
