package envtest

import (
	"context"
	"encoding/json"
	"slices"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/unhook/unhook/envtest/internal/policytrace"
	"github.com/unhook/unhook/internal/admit"
	"github.com/unhook/unhook/internal/manifest"
	"github.com/unhook/unhook/internal/webhook"
	"github.com/unhook/unhook/spec"
)

// install puts each thing in place before what needs it, and returns once all of it is enforced.
func (s *server) install(ctx context.Context, target spec.Target) error {
	if err := s.checkAsWritten(ctx); err != nil {
		return err
	}

	serviceNames := webhook.ServiceNames(s.bundle)
	if err := s.serveRelay(serviceNames); err != nil {
		return err
	}
	dropped, err := s.installCRDs(ctx)
	if err != nil {
		return err
	}

	// A webhook may need the built-in objects in order to start, and the custom
	// resources may need the webhook to convert them.
	data := &dataStage{stage: stage{server: s}}
	builtIn, custom := s.dataObjects()
	if err := data.install(ctx, builtIn); err != nil {
		return err
	}
	if err := s.startWebhook(ctx, target, serviceNames); err != nil {
		return err
	}
	if err := data.install(ctx, custom); err != nil {
		return err
	}
	refused, err := data.installSiblings(ctx)
	if err != nil {
		return err
	}

	// This is no earlier, since a webhook's program may rewrite its registrations as it starts.
	s.setup = s.bundle.Setup("envtest", s.release.String())
	s.setup.FeatureGates, s.setup.RuntimeConfig = s.features.options.FeatureGates, s.features.options.RuntimeConfig
	s.setup.Findings = slices.Concat(s.setup.Findings, dropped, refused, s.bundle.Translations(s.release))
	s.setup.Source = s.relay.Source()
	s.asker = admit.NewAsker(s.bundle, s.relay)

	if err := s.installAdmission(ctx); err != nil {
		return err
	}
	return s.awaitData(ctx, data.stored)
}

// installAdmission returns once the webhooks and the policies are enforced.
func (s *server) installAdmission(ctx context.Context) error {
	group, installing := errgroup.WithContext(ctx)
	group.Go(func() error { return s.installWebhooks(installing) })
	group.Go(func() error { return s.tracer.Install(installing, s.bundle) })
	if err := group.Wait(); err != nil {
		return err
	}

	if err := s.awaitWebhooks(ctx); err != nil {
		return err
	}
	return s.tracer.AwaitEnforcement(ctx, s.setup.Enforcers)
}

// awaitData returns once admission sees the manifests' own objects.
func (s *server) awaitData(ctx context.Context, stored []admit.Object) error {
	if len(stored) == 0 {
		return nil
	}

	for _, object := range stored {
		if err := s.tracer.AwaitParam(ctx, object, policytrace.AnyVersion); err != nil {
			return err
		}
	}
	return s.plane.AwaitCaches(ctx)
}

// dataObjects returns the objects that the target's policies and webhooks read.
func (s *server) dataObjects() (builtIn, custom []manifest.Object) {
	resources := s.bundle.Resources()
	for _, object := range s.bundle.Data {
		defines := func(r manifest.Resource) bool { return r.GVK().GroupKind() == object.GroupKind() }
		if slices.ContainsFunc(resources, defines) {
			custom = append(custom, object)
		} else {
			builtIn = append(builtIn, object)
		}
	}

	for _, certificate := range s.bundle.Certificates {
		builtIn = append(builtIn, s.secretFor(certificate))
	}
	return builtIn, custom
}

// secretFor returns the Secret that cert-manager would make for a Certificate.
func (s *server) secretFor(certificate manifest.Object) manifest.Object {
	secret := certificate
	secret.APIVersion, secret.Kind = "v1", "Secret"

	secret.JSON, _ = json.Marshal(corev1.Secret{ // API types always marshal
		TypeMeta: metav1.TypeMeta{APIVersion: secret.APIVersion, Kind: secret.Kind},
		ObjectMeta: metav1.ObjectMeta{
			Namespace: certificate.Namespace, Name: certificate.Node.Get("spec", "secretName").Text(),
		},
		Type: corev1.SecretTypeTLS,
		Data: map[string][]byte{
			corev1.TLSCertKey: s.certificate.Cert, corev1.TLSPrivateKeyKey: s.certificate.Key,
			"ca.crt": s.certificate.Cert,
		},
	})
	return secret
}

// dataStage stores the manifests' own objects, for good. It waits for no cache,
// since no policy is there yet to tell of one; awaitData does that later.
type dataStage struct {
	stage
	stored []admit.Object
}

func (d *dataStage) install(ctx context.Context, objects []manifest.Object) error {
	asker := admit.NewAsker(d.bundle, nil) // no webhook is registered yet

	for _, object := range objects {
		if err := asker.Give(ctx, d, object.JSON); err != nil {
			return object.Node.Errorf("%w", err)
		}
	}
	return nil
}

func (d *dataStage) Give(ctx context.Context, object admit.Object) error {
	d.stored = append(d.stored, object)
	_, err := d.put(ctx, object)
	return err
}
