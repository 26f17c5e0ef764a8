package envtest

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/unhook/unhook/envtest/internal/plane"
	"github.com/unhook/unhook/envtest/internal/policytrace"
	"github.com/unhook/unhook/internal/admit"
	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/manifest"
	"github.com/unhook/unhook/spec"
)

// targetGroups hold the kinds that configure the server itself.
var targetGroups = []string{"admissionregistration.k8s.io", "apiextensions.k8s.io", "apiregistration.k8s.io"}

// stage is the server for the length of one request. It implements [admit.Stage].
type stage struct {
	*server
	// request is empty while the target is being installed. alone says that no other is under way.
	request spec.Request
	alone   bool
	began   time.Time
	order   admit.OrderMemory
	programState
	// overwritten holds each address that the request wrote to, with what was there before or nil.
	overwritten []admit.Object
}

func (s *stage) ask(ctx context.Context) spec.Outcome {
	s.began = time.Now()

	call, err := s.prepare(ctx)
	switch {
	case err != nil:
		return admit.Errored(err)
	case s.program == nil:
		return s.answer(ctx, call)
	}

	_, hidesSibling := s.siblingUnderTest(s.request)
	return s.sendUntilSteady(ctx, call, len(s.request.Given) > 0 || hidesSibling)
}

// prepare puts in place what the request needs, and returns the call under test.
func (s *stage) prepare(ctx context.Context) (admit.Call, error) {
	if err := s.removeNamespaces(ctx); err != nil {
		return admit.Call{}, err
	}
	if err := s.arrangeAccounts(ctx); err != nil {
		return admit.Call{}, err
	}

	// A case may be about a sample that the manifests hold too, and that is no sibling of itself.
	if sibling, found := s.siblingUnderTest(s.request); found {
		if err := s.hide(ctx, sibling); err != nil {
			return admit.Call{}, err
		}
	}

	call, err := s.asker.Prepare(ctx, s, s.request)
	if err != nil {
		return admit.Call{}, err
	}
	if err := s.grant(ctx, call); err != nil {
		return admit.Call{}, err
	}
	return s.keepAccount(ctx, call)
}

// answer makes the call under test once.
func (s *stage) answer(ctx context.Context, call admit.Call) spec.Outcome {
	outcome := s.asker.Send(ctx, s, call)
	if call.Object.Resource.Custom {
		return outcome
	}
	return s.masked(outcome)
}

func (s *stage) Resolve(ctx context.Context, kind schema.GroupVersionKind, _ bool) (manifest.Resource, error) {
	return s.plane.Resolve(ctx, s.bundle.Resources(), kind)
}

func (s *stage) EnsureNamespace(ctx context.Context, name string) error {
	return s.plane.EnsureNamespace(ctx, name)
}

func (s *stage) Give(ctx context.Context, object admit.Object) error {
	_, err := s.Store(ctx, object)
	return err
}

func (s *stage) Store(ctx context.Context, object admit.Object) (string, error) {
	resourceVersion, err := s.put(ctx, object)
	if err != nil {
		return "", err
	}
	return resourceVersion, s.awaitCaches(ctx, object, resourceVersion)
}

// put writes an object, and notes what it replaced.
func (s *stage) put(ctx context.Context, object admit.Object) (string, error) {
	if slices.Contains(targetGroups, object.Resource.Group) {
		return "", admit.CaseError(fmt.Errorf(
			"a %s would change the target itself; put it in the target's manifests", object.Resource.Kind))
	}

	if object.Resource.GroupResource() == corev1.Resource("pods") {
		object.JSON = []byte(s.written().MaskTokenVolume(string(object.JSON)))
	}

	s.restarted = false
	resourceVersion, earlier, err := s.plane.Put(ctx, object)
	if err != nil {
		return "", err
	}
	object.JSON = earlier
	s.overwritten = append(s.overwritten, object)

	if !object.Resource.Custom {
		// An object that cannot be decoded would stall every cache of its kind.
		if _, err := plane.Get[metav1.PartialObjectMetadata](ctx, s.plane, object); err != nil {
			return "", admit.CaseError(fmt.Errorf("it cannot be read back: %w", err))
		}
	}
	if object.Resource.GroupResource() == corev1.Resource("namespaces") {
		return resourceVersion, s.EnsureNamespace(ctx, object.Name) // for its default ServiceAccount
	}
	return resourceVersion, nil
}

// clear restores what the request wrote, last first.
func (s *stage) clear(ctx context.Context) error {
	for _, earlier := range slices.Backward(s.overwritten) {
		if err := s.restore(ctx, earlier); err != nil {
			return fmt.Errorf("the objects of a case could not be removed: %w", err)
		}
	}
	return nil
}

func (s *stage) restore(ctx context.Context, earlier admit.Object) error {
	if earlier.JSON == nil {
		if err := s.plane.Delete(ctx, earlier); err != nil {
			return err
		}
		return s.awaitCaches(ctx, earlier, policytrace.Gone)
	}

	resourceVersion, _, err := s.plane.Put(ctx, earlier)
	if err != nil {
		return err
	}
	return s.awaitCaches(ctx, earlier, resourceVersion)
}

// awaitCaches returns once the server and the policies see a write. The webhook's program is awaited before a call.
func (s *stage) awaitCaches(ctx context.Context, object admit.Object, resourceVersion string) error {
	if err := s.plane.AwaitCacheOf(ctx, object.Resource); err != nil {
		return err
	}
	return s.tracer.AwaitParam(ctx, object, resourceVersion)
}

func (s *stage) Send(ctx context.Context, call admit.Call) (admit.Response, error) {
	send := s.send // the call under test has been waited for
	if call.Preparing && s.program != nil && s.asker != nil {
		send = s.sendPreparing
	}

	response, err := send(ctx, call)
	if err == nil && !call.Given {
		err = missingAccount(response)
	}
	return s.order.Carry(call, response), err
}

func (s *stage) send(ctx context.Context, call admit.Call) (admit.Response, error) {
	switch {
	case call.Given:
		return s.sendGiven(ctx, call)
	case isService(call):
		return s.sendService(ctx, call)
	default:
		return s.tracer.Send(ctx, call)
	}
}

// sendGiven tries a given object as a create, or as an update if it takes the place of one that exists.
func (s *stage) sendGiven(ctx context.Context, call admit.Call) (admit.Response, error) {
	send := s.tracer.Send
	if isService(call) {
		send, call.Object.JSON = s.sendService, withoutAddress(call.Object.JSON)
	}

	response, err := send(ctx, call)
	if err != nil || response.Status().Reason != metav1.StatusReasonAlreadyExists || response.DeniedByWebhook() {
		return response, err
	}

	current, err := plane.Get[metav1.PartialObjectMetadata](ctx, s.plane, call.Object)
	if err != nil {
		return admit.Response{}, err
	}
	return send(ctx, call.AsUpdate(current.ResourceVersion))
}

func isService(call admit.Call) bool {
	return call.Object.Resource.GroupResource() == corev1.Resource("services")
}

// withoutAddress lets the server choose a Service's address, since an export has one from its own cluster's range.
func withoutAddress(service []byte) []byte {
	fields, ok := jsonval.Object(service)["spec"].(map[string]any)
	if !ok || fields["clusterIP"] == corev1.ClusterIPNone {
		return service
	}

	service, _ = jsonval.Merge(service, []byte(`{"spec":{"clusterIP":null,"clusterIPs":null}}`)) // both are JSON
	return service
}

// sendService allows for a server that has just started, which is healthy before it has read its range of addresses.
func (s *stage) sendService(ctx context.Context, call admit.Call) (admit.Response, error) {
	var response admit.Response
	err := plane.Await(ctx, "an address for a Service", func() (_ bool, err error) {
		response, err = s.tracer.Send(ctx, call)
		lacksRange := response.Code == http.StatusInternalServerError &&
			strings.Contains(response.Status().Message, "failed to allocate a serviceIP")
		return !lacksRange, err
	})
	return response, err
}
