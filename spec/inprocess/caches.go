package inprocess

import (
	"fmt"
	"slices"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/informers"
	"k8s.io/client-go/tools/cache"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/manifest"
)

// caches are what admission sees beside the request: namespaces, and each kind of parameter.
type caches map[schema.GroupVersionKind]fixedInformer

func newCaches(bundle *manifest.Bundle) caches {
	all := caches{}
	for _, kind := range append(bundle.ParamKinds(), namespaceKind) {
		all[kind] = newFixedInformer()
	}
	return all
}

func (c caches) namespaces() fixedInformer { return c[namespaceKind] }

// versionsOf lists the versions of a kind that have a cache.
func (c caches) versionsOf(kind schema.GroupKind) []schema.GroupVersionKind {
	var versions []schema.GroupVersionKind
	for cached := range c {
		if cached.GroupKind() == kind {
			versions = append(versions, cached)
		}
	}
	return versions
}

// mayHold reports whether storing a custom resource may change a cache. object may be nil.
func (c caches) mayHold(object []byte) bool {
	if object == nil || len(c) == 1 { // most targets have only namespaces, and the object need not be decoded
		return false
	}

	head := jsonval.HeadOf(object)
	for cached := range c {
		if cached.Kind == head.Kind {
			return true
		}
	}
	return false
}

// put shows an object to admission, if its kind has a cache. undo restores the cache.
func (c caches) put(kind schema.GroupVersionKind, object runtime.Object) (undo func(), err error) {
	informer, cached := c[kind]
	if !cached {
		return func() {}, nil
	}

	earlier, existed, err := informer.indexer.Get(object)
	if err != nil {
		return nil, err
	}
	if err := informer.indexer.Add(object); err != nil {
		return nil, err
	}

	// Neither can fail, since the object has a key.
	if existed {
		return func() { _ = informer.indexer.Update(earlier) }, nil
	}
	return func() { _ = informer.indexer.Delete(object) }, nil
}

func (c caches) ensureNamespace(name string) error {
	indexer := c.namespaces().indexer
	if _, exists, err := indexer.GetByKey(name); exists || err != nil {
		return err
	}

	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name}}
	defaultNamespace(namespace)
	return indexer.Add(namespace)
}

// params says where a policy finds its parameters. param is nil if it takes none.
func (c caches) params(
	bundle *manifest.Bundle, param *admissionv1.ParamKind,
) (informers.GenericInformer, meta.RESTScope, error) {
	if param == nil {
		return nil, nil, nil
	}

	kind := manifest.ParamGVK(param)
	resource, err := manifest.Find(slices.Concat(bundle.Resources(), dataResources), kind)
	if err != nil {
		return nil, nil, fmt.Errorf("its paramKind is unknown: %w", err)
	}

	if resource.Namespaced {
		return c[kind], meta.RESTScopeNamespace, nil
	}
	return c[kind], meta.RESTScopeRoot, nil
}

// fixedInformer is a cache that nothing fills but its owner, so that it is never
// behind. The server's code calls none of the methods left out.
type fixedInformer struct {
	cache.SharedIndexInformer
	indexer cache.Indexer
}

func newFixedInformer() fixedInformer {
	byNamespace := cache.Indexers{cache.NamespaceIndex: cache.MetaNamespaceIndexFunc}
	return fixedInformer{indexer: cache.NewIndexer(cache.MetaNamespaceKeyFunc, byNamespace)}
}

func (f fixedInformer) HasSynced() bool                        { return true }
func (f fixedInformer) HasSyncedChecker() cache.DoneChecker    { return nil }
func (f fixedInformer) GetIndexer() cache.Indexer              { return f.indexer }
func (f fixedInformer) Informer() cache.SharedIndexInformer    { return f }
func (f fixedInformer) SetTransform(cache.TransformFunc) error { return nil }

func (f fixedInformer) Lister() cache.GenericLister {
	return cache.NewGenericLister(f.indexer, schema.GroupResource{})
}

// AddEventHandler tells the handler of what the cache holds now, and of nothing later.
func (f fixedInformer) AddEventHandler(
	handler cache.ResourceEventHandler,
) (cache.ResourceEventHandlerRegistration, error) {
	for _, object := range f.indexer.List() {
		handler.OnAdd(object, true)
	}
	return f, nil
}
