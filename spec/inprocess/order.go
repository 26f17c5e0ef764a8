package inprocess

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apiserver/pkg/admission/plugin/policy/mutating"
	"k8s.io/client-go/informers"
	"k8s.io/client-go/tools/cache"

	"github.com/unhook/unhook/internal/admit"
	"github.com/unhook/unhook/internal/webhook"
)

// orderedStage repeats each call in the orders of its mutating policies.
type orderedStage struct {
	*stage
	memory admit.OrderMemory
}

func (s *orderedStage) Send(ctx context.Context, call admit.Call) (admit.Response, error) {
	run := &mutationRun{}
	response, err := s.stage.Send(run.in(ctx), call)
	if err != nil || !response.MayDependOnOrder() {
		return response, err
	}

	repeat := call
	repeat.Probe = webhook.TraceProbe // the relay counts no repeat, and keeps it from the validating webhooks
	send := func(order []admit.Invocation) (admit.Response, error) {
		return s.stage.Send((&mutationRun{order: order}).in(ctx), repeat)
	}

	response.Policies.DependsOnOrder, err = s.asker.TryOrders(call, run.toReorder(), send)
	return s.memory.Carry(call, response), err
}

// mutationRun is the mutating policies' part in one call.
type mutationRun struct {
	// order is that in which to run them. What it does not list goes first, by name.
	order []admit.Invocation

	// mutex guards the rest, since the handler may give up on a call that still runs.
	mutex   sync.Mutex
	matched []admit.Invocation
	// changed says that one of them changed the object.
	changed bool
}

type mutationRunKey struct{}

func (r *mutationRun) in(ctx context.Context) context.Context {
	return context.WithValue(ctx, mutationRunKey{}, r)
}

func mutationRunOf(ctx context.Context) *mutationRun {
	if run, ok := ctx.Value(mutationRunKey{}).(*mutationRun); ok {
		return run
	}
	return &mutationRun{}
}

func (r *mutationRun) noteMatch(invocation admit.Invocation) {
	r.mutex.Lock()
	defer r.mutex.Unlock()

	if !slices.Contains(r.matched, invocation) {
		r.matched = append(r.matched, invocation)
	}
}

func (r *mutationRun) noteChange() {
	r.mutex.Lock()
	defer r.mutex.Unlock()

	r.changed = true
}

// toReorder returns nothing if no policy changed the object, since each would then see the same object in any order.
func (r *mutationRun) toReorder() []admit.Invocation {
	r.mutex.Lock()
	defer r.mutex.Unlock()

	if !r.changed {
		return nil
	}
	return r.matched
}

// arrange puts hooks of one binding each, and their parameters, in the run's order.
func (r *mutationRun) arrange(hooks []mutating.PolicyHook) []mutating.PolicyHook {
	place := func(hook mutating.PolicyHook) int {
		return slices.IndexFunc(r.order, func(i admit.Invocation) bool { return i.Binding == hook.Bindings[0].Name })
	}
	hooks = slices.Clone(hooks)
	slices.SortStableFunc(hooks, func(a, b mutating.PolicyHook) int { return cmp.Compare(place(a), place(b)) })

	for i, hook := range hooks {
		if hook.ParamInformer != nil {
			hooks[i].ParamInformer = sortedInformer{hook.ParamInformer, r.paramOrder(hook)}
		}
	}
	return hooks
}

func (r *mutationRun) paramOrder(hook mutating.PolicyHook) objectOrder {
	place := func(param runtime.Object) int {
		invocation := admit.Invocation{Policy: hook.Policy.Name, Binding: hook.Bindings[0].Name, Param: nameOf(param)}
		return slices.Index(r.order, invocation)
	}
	return func(a, b runtime.Object) int {
		return cmp.Or(cmp.Compare(place(a), place(b)), cmp.Compare(nameOf(a), nameOf(b)))
	}
}

func nameOf(object runtime.Object) string {
	name, _ := meta.NewAccessor().Name(object) // whatever is cached has metadata
	return name
}

type objectOrder func(a, b runtime.Object) int

// sortedInformer lists its objects in an order, where a cache lists them at random.
type sortedInformer struct {
	informers.GenericInformer
	order objectOrder
}

func (s sortedInformer) Lister() cache.GenericLister {
	all := s.GenericInformer.Lister()
	return sortedLister{GenericNamespaceLister: all, all: all, order: s.order}
}

// sortedLister lists one namespace, or all.
type sortedLister struct {
	cache.GenericNamespaceLister
	all   cache.GenericLister
	order objectOrder
}

func (s sortedLister) ByNamespace(namespace string) cache.GenericNamespaceLister {
	s.GenericNamespaceLister = s.all.ByNamespace(namespace)
	return s
}

func (s sortedLister) List(selector labels.Selector) ([]runtime.Object, error) {
	objects, err := s.GenericNamespaceLister.List(selector)
	slices.SortFunc(objects, s.order)
	return objects, err
}
