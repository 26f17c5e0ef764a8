package inprocess

import (
	"errors"
	"maps"

	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/tools/cache"
	kubejson "sigs.k8s.io/json"

	"github.com/unhook/unhook/internal/admit"
	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/manifest"
)

// dataResources are the built-in kinds that can be given.
var dataResources = []manifest.Resource{
	{GroupVersionResource: corev1.SchemeGroupVersion.WithResource("namespaces"), Kind: "Namespace"},
	{GroupVersionResource: corev1.SchemeGroupVersion.WithResource("configmaps"), Kind: "ConfigMap", Namespaced: true},
	{GroupVersionResource: corev1.SchemeGroupVersion.WithResource("secrets"), Kind: "Secret", Namespaced: true},
}

var namespaceKind = dataResources[0].GVK()

func isBuiltIn(kind schema.GroupVersionKind) bool {
	return scheme.Scheme.Recognizes(kind) || kind.Group == apiextensionsv1.GroupName || kind.Group == "apiregistration.k8s.io"
}

// world is what admission sees beside the request: namespaces and parameters.
type world struct {
	informers map[schema.GroupVersionKind]fixedInformer
	// lasting holds the custom resources of the manifests.
	lasting objects
}

func newWorld(bundle *manifest.Bundle) *world {
	w := &world{informers: map[schema.GroupVersionKind]fixedInformer{}, lasting: objects{}}
	for _, kind := range append(bundle.ParamKinds(), namespaceKind) {
		w.informers[kind] = newFixedInformer()
	}
	return w
}

// takesForParam reports whether some policy would see the object once it is stored.
func (w *world) takesForParam(object []byte) bool {
	if object == nil || len(w.informers) == 1 {
		return false
	}
	head := jsonval.HeadOf(object)
	for kind := range w.informers {
		if kind.Kind == head.Kind {
			return true
		}
	}
	return false
}

// put shows an object to admission, and adds to undo what takes it back.
func (w *world) put(kind schema.GroupVersionKind, object runtime.Object, undo *[]func()) error {
	informer, watched := w.informers[kind]
	if !watched {
		return nil
	}
	earlier, existed, err := informer.indexer.Get(object)
	*undo = append(*undo, func() {
		// Neither can fail, since the object has a key.
		if existed {
			_ = informer.indexer.Update(earlier)
		} else {
			_ = informer.indexer.Delete(object)
		}
	})
	return errors.Join(err, informer.indexer.Add(object))
}

func (w *world) ensureNamespace(name string) error {
	namespaces := w.informers[namespaceKind].indexer
	if _, exists, err := namespaces.GetByKey(name); exists || err != nil {
		return err
	}
	return namespaces.Add(asCreated(&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name}}))
}

// asCreated gives a namespace what the server gives it.
func asCreated(namespace *corev1.Namespace) *corev1.Namespace {
	labels := map[string]string{}
	maps.Copy(labels, namespace.Labels)
	labels[corev1.LabelMetadataName] = namespace.Name
	namespace.Labels = labels
	namespace.Spec.Finalizers = []corev1.FinalizerName{corev1.FinalizerKubernetes}
	namespace.Status.Phase = corev1.NamespaceActive
	return namespace
}

// decodeData returns a built-in object as an informer would hold it.
func decodeData(object admit.Object) (runtime.Object, error) {
	typed, err := scheme.Scheme.New(object.Resource.GVK())
	if err != nil {
		return nil, err
	}
	unknown, err := kubejson.UnmarshalStrict(object.JSON, typed)
	if err := errors.Join(append(unknown, err)...); err != nil {
		return nil, err
	}
	switch typed := typed.(type) {
	case *corev1.Namespace:
		if typed.Status.Phase == corev1.NamespaceTerminating {
			return nil, unsupported("a namespace that is terminating")
		}
		asCreated(typed)
	case *corev1.Secret:
		if typed.Data == nil && len(typed.StringData) > 0 {
			typed.Data = map[string][]byte{}
		}
		for key, text := range typed.StringData {
			typed.Data[key] = []byte(text)
		}
		if typed.StringData = nil; typed.Type == "" {
			typed.Type = corev1.SecretTypeOpaque
		}
	}
	return typed, nil
}

// fixedInformer is a cache that nothing fills but its owner, so that it is never
// behind. The server's code calls none of the methods left out.
type fixedInformer struct {
	cache.SharedIndexInformer
	indexer cache.Indexer
}

func newFixedInformer() fixedInformer {
	return fixedInformer{indexer: cache.NewIndexer(cache.MetaNamespaceKeyFunc, cache.Indexers{cache.NamespaceIndex: cache.MetaNamespaceIndexFunc})}
}

func (f fixedInformer) HasSynced() bool                        { return true }
func (f fixedInformer) HasSyncedChecker() cache.DoneChecker    { return nil }
func (f fixedInformer) GetIndexer() cache.Indexer              { return f.indexer }
func (f fixedInformer) Informer() cache.SharedIndexInformer    { return f }
func (f fixedInformer) SetTransform(cache.TransformFunc) error { return nil }

func (f fixedInformer) Lister() cache.GenericLister {
	return cache.NewGenericLister(f.indexer, schema.GroupResource{})
}

func (f fixedInformer) AddEventHandler(handler cache.ResourceEventHandler) (cache.ResourceEventHandlerRegistration, error) {
	for _, object := range f.indexer.List() {
		handler.OnAdd(object, true)
	}
	return f, nil
}
