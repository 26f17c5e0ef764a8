package envtest

import (
	"context"
	"fmt"
	"slices"
	"strings"

	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/unhook/unhook/internal/admit"
	"github.com/unhook/unhook/internal/manifest"
	"github.com/unhook/unhook/internal/webhook"
	"github.com/unhook/unhook/spec"
)

// Admission reads from caches that trail etcd. A cache takes changes in order,
// so once it shows a beacon that was written after a change, it has the change.

var leases = manifest.Resource{GroupVersionResource: coordinationv1.SchemeGroupVersion.WithResource("leases"), Kind: "Lease", Namespaced: true}

const beaconName = "unhook-beacon"

// probeSelector matches only the objects that unhook probes with.
var probeSelector = &metav1.LabelSelector{MatchLabels: map[string]string{webhook.ProbeKey: "true"}}

// spareProbes keeps a webhook or policy of the target's from failing unhook's probes.
func spareProbes(selector *metav1.LabelSelector) {
	selector.MatchExpressions = append(selector.MatchExpressions, metav1.LabelSelectorRequirement{Key: webhook.ProbeKey, Operator: metav1.LabelSelectorOpDoesNotExist})
}

const probeMetadata = `{"name":"unhook-probe","labels":{"` + webhook.ProbeKey + `":"true"}}`

// awaitCaches returns once admission sees the object at version, or sees it gone if that is empty.
func (s *server) awaitCaches(ctx context.Context, object admit.Object, version string) error {
	if !s.enforcing {
		return nil // awaitEnforcement waits for everything at once
	}
	var err error
	switch {
	case object.Resource.GroupResource() == namespaces.GroupResource():
		err = s.awaitNamespaces(ctx)
	case object.Resource.Group == rbacv1.GroupName:
		err = s.awaitRoles(ctx)
	}
	if err == nil {
		err = s.awaitParam(ctx, object, version)
	}
	if err == nil {
		s.gateway.awaitWatchers(ctx, object)
	}
	return err
}

// probe tries a Lease, which only unhook's own policies and webhooks act on.
// about goes in its holderIdentity.
func (s *server) probe(ctx context.Context, namespace, about string) (admit.Response, error) {
	lease := fmt.Appendf(nil, `{"apiVersion":"coordination.k8s.io/v1","kind":"Lease","metadata":%s,"spec":{"holderIdentity":%q}}`, probeMetadata, about)
	return s.send(ctx, admit.Call{
		Operation: spec.Create, Object: admit.Object{Resource: leases, Namespace: namespace, JSON: lease}, FieldValidation: "Ignore", Probe: webhook.SystemProbe,
	})
}

// flipBeacon turns the beacon among namespaces from terminating to active, or back.
func (s *server) flipBeacon(ctx context.Context) error {
	phase := corev1.NamespaceActive
	if s.namespaces.terminating = !s.namespaces.terminating; s.namespaces.terminating {
		phase = corev1.NamespaceTerminating
	}
	_, _, err := s.write(ctx, admit.Object{Resource: namespaces, Name: beaconName}, bareNamespace(beaconName, phase))
	return err
}

// awaitNamespaces uses the server's refusal to create anything in a namespace that is terminating.
func (s *server) awaitNamespaces(ctx context.Context) error {
	if err := s.flipBeacon(ctx); err != nil {
		return err
	}
	return s.await(ctx, "sight of a namespace", func() (bool, error) {
		response, err := s.probe(ctx, beaconName, "")
		return strings.Contains(response.Status().Message, "is being terminated") == s.namespaces.terminating, err
	})
}

// awaitParam asks the watchers of the object's kind which version of it they see.
func (s *server) awaitParam(ctx context.Context, object admit.Object, version string) error {
	namespace := object.Namespace
	if namespace == "" {
		namespace = metav1.NamespaceDefault
	}
	for _, watcher := range s.shadows.watchers {
		if watcher.kind.GroupKind() != object.Resource.GVK().GroupKind() {
			continue
		}
		err := s.await(ctx, "sight of "+object.Resource.Kind+" "+object.Name, func() (bool, error) {
			response, err := s.probe(ctx, namespace, object.Name)
			seen, sure := watcher.sees(response)
			return sure && (seen == version || (version == anyVersion && seen != "")), err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

const anyVersion = "any"

// awaitEnforcement returns once the sentinels answer. They were made last, so
// everything before them is enforced too.
func (s *server) awaitEnforcement(ctx context.Context) error {
	err := s.await(ctx, "the enforcement of the webhooks and policies", func() (bool, error) {
		response, err := s.probe(ctx, metav1.NamespaceDefault, "")
		said := strings.Join(response.Warnings, "\n") + string(response.Body)
		return !slices.ContainsFunc(s.sentinels(), func(mark string) bool { return !strings.Contains(said, mark) }), err
	})
	if err != nil {
		return err
	}
	if err := s.awaitSchemas(ctx); err != nil {
		return err
	}
	if len(s.data) == 0 {
		return nil
	}
	for _, object := range s.data {
		if err := s.awaitParam(ctx, object, anyVersion); err != nil {
			return err
		}
	}
	if err := s.awaitNamespaces(ctx); err != nil {
		return err
	}
	return s.awaitRoles(ctx)
}

// sentinels returns what the answer to a probe says once everything is enforced.
func (s *server) sentinels() []string {
	var marks []string
	if len(s.bundle.Hooks()) > 0 {
		marks = append(marks, echoMutating, echoValidating)
	}
	if s.features.validating != "" {
		marks = append(marks, validatingSentinel)
	}
	if s.features.mutating != "" {
		marks = append(marks, mutatingSentinel)
	}
	return marks
}
