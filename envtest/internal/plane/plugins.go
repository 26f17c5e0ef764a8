package plane

import (
	"bytes"
	"context"
	"fmt"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	schedulingv1 "k8s.io/api/scheduling/v1"

	"github.com/unhook/unhook/internal/admit"
	"github.com/unhook/unhook/internal/manifest"
)

// firstMark is a number that stands nowhere else in a Pod. Marks are odd, so that no quantity is respelt.
const firstMark = 700_000_001

var (
	pods            = namespacedResource("pods", "Pod")
	serviceAccounts = namespacedResource("serviceaccounts", "ServiceAccount")
	limitRanges     = namespacedResource("limitranges", "LimitRange")
	priorityClasses = ResourceOf(schedulingv1.SchemeGroupVersion, "priorityclasses", "PriorityClass")
)

func namespacedResource(plural, kind string) manifest.Resource {
	resource := ResourceOf(corev1.SchemeGroupVersion, plural, kind)
	resource.Namespaced = true
	return resource
}

// pluginMarker is an object that an admission plugin reads from a cache, and by which it puts a number into a Pod.
type pluginMarker struct {
	resource manifest.Resource
	// members are the object's, with a verb for the number. podMembers are what a Pod's spec needs to get it.
	members, podMembers string
}

var (
	accountMarker = pluginMarker{resource: serviceAccounts, members: `"imagePullSecrets":[{"name":"%d"}]`}
	limitsMarker  = pluginMarker{
		resource: limitRanges, members: `"spec":{"limits":[{"type":"Container","default":{"memory":"%d"}}]}`,
	}
	priorityMarker = pluginMarker{
		resource: priorityClasses, members: `"value":%d`, podMembers: `,"priorityClassName":"` + markerName + `"`,
	}

	pluginMarkers = []pluginMarker{accountMarker, limitsMarker, priorityMarker}
)

func (m pluginMarker) object(mark int) admit.Object {
	namespace := ""
	if m.resource.Namespaced {
		namespace = markerName
	}
	return bareObject(m.resource, namespace, markerName, fmt.Sprintf(m.members, mark))
}

// createPluginMarkers runs long before the first wait. Two plugins ask etcd for
// what is not in their cache, so a new marker would show at once and prove nothing.
func (p *Plane) createPluginMarkers(ctx context.Context) error {
	for _, marker := range []pluginMarker{accountMarker, limitsMarker} {
		if _, _, err := p.Put(ctx, marker.object(firstMark)); err != nil {
			return err
		}
	}
	return nil
}

// awaitPlugin gives a marker a new number, and waits until a Pod gets it.
func (p *Plane) awaitPlugin(ctx context.Context, marker pluginMarker) error {
	p.namespaces.marking.Lock()
	defer p.namespaces.marking.Unlock()

	if p.namespaces.terminating {
		if err := p.turnNamespaceMarker(ctx); err != nil {
			return err
		}
	}

	mark := firstMark + 2*int(p.marks.Add(1))
	if _, _, err := p.Put(ctx, marker.object(mark)); err != nil {
		return err
	}

	const format = `{"apiVersion":"v1","kind":"Pod","metadata":%s,` +
		`"spec":{"serviceAccountName":%q,"containers":[{"name":"probe","image":"probe"}]%s}}`
	pod := admit.Object{
		Resource: pods, Namespace: markerName,
		JSON: fmt.Appendf(nil, format, probeMetadata, markerName, marker.podMembers),
	}
	return Await(ctx, "sight of a "+marker.resource.Kind, func() (bool, error) {
		response, err := p.sendProbe(ctx, pod)
		return bytes.Contains(response.Body, []byte(strconv.Itoa(mark))), err
	})
}
