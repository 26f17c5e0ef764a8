package inprocess

import (
	"errors"

	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/kubernetes/scheme"
	kubejson "sigs.k8s.io/json"

	"github.com/unhook/unhook/internal/admit"
	"github.com/unhook/unhook/internal/manifest"
)

// dataResources are the built-in kinds that can be given. The server's code for
// built-in kinds cannot be imported, and these need so little of it that it is below.
var dataResources = []manifest.Resource{
	{GroupVersionResource: corev1.SchemeGroupVersion.WithResource("namespaces"), Kind: "Namespace"},
	{GroupVersionResource: corev1.SchemeGroupVersion.WithResource("configmaps"), Kind: "ConfigMap", Namespaced: true},
	{GroupVersionResource: corev1.SchemeGroupVersion.WithResource("secrets"), Kind: "Secret", Namespaced: true},
}

var namespaceKind = corev1.SchemeGroupVersion.WithKind("Namespace")

func isBuiltIn(kind schema.GroupVersionKind) bool {
	return scheme.Scheme.Recognizes(kind) ||
		kind.Group == apiextensionsv1.GroupName || kind.Group == "apiregistration.k8s.io"
}

// decodeData returns an object of the dataResources as an informer would hold it.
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
		defaultNamespace(typed)
	case *corev1.Secret:
		defaultSecret(typed)
	}
	return typed, nil
}

// defaultNamespace gives a namespace what the server gives a new one.
func defaultNamespace(namespace *corev1.Namespace) {
	metav1.SetMetaDataLabel(&namespace.ObjectMeta, corev1.LabelMetadataName, namespace.Name)
	namespace.Spec.Finalizers = []corev1.FinalizerName{corev1.FinalizerKubernetes}
	namespace.Status.Phase = corev1.NamespaceActive
}

// defaultSecret gives a secret its type, and moves stringData into data, as the server does.
func defaultSecret(secret *corev1.Secret) {
	if secret.Type == "" {
		secret.Type = corev1.SecretTypeOpaque
	}

	if secret.Data == nil && len(secret.StringData) > 0 {
		secret.Data = map[string][]byte{}
	}
	for key, text := range secret.StringData {
		secret.Data[key] = []byte(text)
	}
	secret.StringData = nil
}
