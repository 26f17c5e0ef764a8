package generate

import (
	"fmt"

	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/hunt/internal/probe"
	"github.com/unhook/unhook/spec/hunt/internal/shape"
)

// controllers are the accounts of Kubernetes' own. A webhook often lets them pass. If its
// successor does not, nothing fails until a namespace is deleted or a workload is scaled.
var controllers = []*spec.User{
	inKubeSystem("generic-garbage-collector"),
	inKubeSystem("namespace-controller"),
	{Name: "system:kube-controller-manager"},
	{Name: "system:node:a", Groups: []string{"system:nodes"}},
	inKubeSystem("horizontal-pod-autoscaler"),
	{Name: "system:kube-scheduler"},
	inKubeSystem("replicaset-controller"),
	inKubeSystem("deployment-controller"),
	inKubeSystem("statefulset-controller"),
	inKubeSystem("daemon-set-controller"),
	inKubeSystem("job-controller"),
}

func inKubeSystem(account string) *spec.User {
	return &spec.User{
		Name:   "system:serviceaccount:kube-system:" + account,
		Groups: []string{"system:serviceaccounts", "system:serviceaccounts:kube-system"},
	}
}

func byControllers(p probe.Probe, count int) []probe.Probe {
	p.Change = probe.Change{}
	return lists.Map(lists.First(controllers, count), func(user *spec.User) probe.Probe { return byUser(user)(p) })
}

// lifeByControllers has the controllers that clean up do to a valid object what they do in a cluster.
func (g *Generator) lifeByControllers(kind *shape.Kind) []probe.Probe {
	const cleaners = 3

	h := g.host(kind.Root, 0)
	life := []probe.Probe{h.AsDelete(h.Object), terminating(removingFinalizer(h.Probe)), h.Probe}

	return lists.Interleave(lists.Map(life, func(p probe.Probe) []probe.Probe { return byControllers(p, cleaners) })...)
}

// queueByControllers has the controllers send a request that every target refused. All of them
// send the first of its sort, and the garbage collector alone those that later rules refuse.
func (g *Generator) queueByControllers(a probe.Answered) {
	if a.User != nil || a.VerdictsDiffer() || g.watcherOf(a.Probe) != shape.Baseline {
		return
	}

	sort := fmt.Sprint(a.Kind.APIVersion, a.Kind.Name, a.Operation(), a.Subresource)
	count, wait := len(controllers), 4
	switch rule := sort + refusalKey(a); {
	case g.sentByControllers[rule]:
		return
	case g.sentByControllers[sort]:
		g.sentByControllers[rule] = true
		count, wait = 1, 16
	default:
		g.sentByControllers[rule], g.sentByControllers[sort] = true, true
	}

	g.sweeps.push(wait, every(wait), probesOf(func() []probe.Probe { return byControllers(a.Probe, count) }))
}
