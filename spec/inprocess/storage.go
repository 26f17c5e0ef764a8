package inprocess

import (
	"context"
	"encoding/json"
	"path"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apiserver/pkg/registry/generic"
	"k8s.io/apiserver/pkg/storage"
	"k8s.io/apiserver/pkg/storage/storagebackend"
	"k8s.io/apiserver/pkg/storage/storagebackend/factory"
	"k8s.io/client-go/tools/cache"

	"github.com/unhook/unhook/internal/admit"
)

// storedVersion is the resourceVersion of every object: none is written twice.
const storedVersion = 1

// objects holds stored objects by their key.
type objects map[string]json.RawMessage

// keyOf returns the key under which the server asks its storage for an object.
func keyOf(object admit.Object) string {
	return path.Join("/", object.Resource.Group, object.Resource.Resource, object.Namespace, object.Name)
}

// storageOptions gives every resource a [stageStorage] in place of etcd.
type storageOptions struct{}

func (storageOptions) GetRESTOptions(resource schema.GroupResource, _ runtime.Object) (generic.RESTOptions, error) {
	return generic.RESTOptions{
		StorageConfig: &storagebackend.ConfigForResource{
			Config:        storagebackend.Config{Codec: unstructured.UnstructuredJSONScheme},
			GroupResource: resource,
		},
		ResourcePrefix:          resource.Group + "/" + resource.Resource,
		EnableGarbageCollection: true,
		Decorator:               newStageStorage,
	}, nil
}

// newStageStorage is a [generic.StorageDecorator]. By now the handler has put in the codec for its CRD.
func newStageStorage(
	config *storagebackend.ConfigForResource, _ string, _ func(runtime.Object) (string, error),
	_, _ func() runtime.Object, _ storage.AttrFunc, _ storage.IndexerFuncs, _ *cache.Indexers,
) (storage.Interface, factory.DestroyFunc, error) {
	return stageStorage{codec: config.Codec}, func() {}, nil
}

// stageStorage reads the objects of the request's own stage, so that requests
// never see each other. A dry run calls none of the methods left out.
type stageStorage struct {
	storage.Interface
	codec runtime.Codec
}

func (stageStorage) Versioner() storage.Versioner { return storage.APIObjectVersioner{} }
func (stageStorage) ReadinessCheck() error        { return nil }

func (s stageStorage) Get(ctx context.Context, key string, options storage.GetOptions, into runtime.Object) error {
	stage := exchangeOf(ctx).stage
	raw, found := stage.objects[key]
	if !found {
		raw, found = stage.permanent[key]
	}

	switch {
	case !found && options.IgnoreNotFound:
		return runtime.SetZeroValue(into)
	case !found:
		return storage.NewKeyNotFoundError(key, 0)
	}

	if _, _, err := s.codec.Decode(raw, nil, into); err != nil {
		return err
	}
	return s.Versioner().UpdateObject(into, storedVersion)
}
