package baseline

import (
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"

	awsv1 "github.com/aws/karpenter-provider-aws/pkg/apis/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	karpv1 "sigs.k8s.io/karpenter/pkg/apis/v1"
	"sigs.k8s.io/karpenter/pkg/apis/v1alpha1"
)

// document is the part of an object that is judged, as plain JSON values.
type document struct {
	Spec any `json:"spec"`
}

// kind is what the controller does with the objects of one kind.
type kind struct {
	empty func() runtime.Object
	// quantities matches the paths that the controller parses as a resource.Quantity.
	quantities *regexp.Regexp
	// nameIsLabel says that an object's name becomes a label on each NodeClaim.
	nameIsLabel bool
}

// Importing the AWS types also adds the provider's labels and resources to those that the validation knows.
var kinds = map[string]kind{
	"NodePool": {
		empty:       func() runtime.Object { return &karpv1.NodePool{} },
		quantities:  regexp.MustCompile(`^spec\.limits\.`),
		nameIsLabel: true,
	},
	"NodeOverlay": {
		empty:      func() runtime.Object { return &v1alpha1.NodeOverlay{} },
		quantities: regexp.MustCompile(`^spec\.capacity\.`),
	},
	"EC2NodeClass": {
		empty: func() runtime.Object { return &awsv1.EC2NodeClass{} },
		quantities: regexp.MustCompile(
			`\.ebs\.volumeSize$|^spec\.kubelet\.((kube|system)Reserved\.|evictionHard\.(memory|nodefs)\.available$)`),
		nameIsLabel: true,
	},
}

// hugeExponent keeps the parser from being asked about 1e-999999999.
// It works out every digit, and cannot be interrupted.
var hugeExponent = regexp.MustCompile(`[eE][-+]?0*[1-9][0-9]{6}`)

// check returns what keeps the controller from using the spec. The verdict comes
// from the whole spec; its parts are tried alone only to name the field.
func (k kind) check(ctx context.Context, d document) (causes []metav1.StatusCause) {
	defer func() {
		if value := recover(); value != nil {
			causes = refuse("spec", fmt.Sprintf("Karpenter panics: %v", value))
		}
	}()

	values := leaves("spec", d.Spec, func(spec any) document { return document{spec} })
	for _, each := range values {
		text, isText := each.value.(string)
		if isText && k.quantities.MatchString(each.path) && hugeExponent.MatchString(text) {
			causes = append(causes, invalid(each.path, "an exponent of over six digits can stall Karpenter"))
		}
	}
	if causes != nil {
		return causes
	}

	object, err := k.decode(d)
	if err != nil {
		for _, each := range values {
			if _, err := k.decode(each.alone(each.value)); err != nil {
				causes = append(causes, invalid(each.path, "Karpenter cannot decode it: "+err.Error()))
			}
		}
		return orWholeSpec(causes, err)
	}

	switch object := object.(type) {
	case *karpv1.NodePool:
		return checkPool(ctx, object)
	case *v1alpha1.NodeOverlay:
		return checkOverlay(ctx, object)
	case *awsv1.EC2NodeClass:
		if d.Spec == nil {
			return refuse("spec", "Karpenter can launch nothing from a node class with no spec")
		}
		return checkNodeClass(object)
	}

	return nil
}

// decode uses the case-sensitive decoder of Kubernetes' clients.
func (k kind) decode(d document) (runtime.Object, error) {
	data, err := utiljson.Marshal(d)
	if err != nil {
		return nil, err
	}
	object := k.empty()
	return object, utiljson.Unmarshal(data, object)
}

// leaf is a value that holds no others.
type leaf struct {
	path  string
	value any
	// alone makes a document with nothing but a value at this path.
	alone func(any) document
}

func leaves(path string, value any, alone func(any) document) []leaf {
	var found []leaf
	switch value := value.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			atKey := func(v any) document { return alone(map[string]any{key: v}) }
			found = append(found, leaves(path+"."+key, value[key], atKey)...)
		}
	case []any:
		for i, item := range value {
			asItem := func(v any) document { return alone([]any{v}) }
			found = append(found, leaves(fmt.Sprintf("%s[%d]", path, i), item, asItem)...)
		}
	}
	if found == nil {
		return []leaf{{path, value, alone}}
	}

	return found
}

func invalid(field, message string) metav1.StatusCause {
	return metav1.StatusCause{Type: metav1.CauseTypeFieldValueInvalid, Field: field, Message: message}
}

func refuse(field, message string) []metav1.StatusCause {
	return []metav1.StatusCause{invalid(field, message)}
}

// orWholeSpec keeps a refusal that no single part explains.
func orWholeSpec(causes []metav1.StatusCause, err error) []metav1.StatusCause {
	if len(causes) == 0 {
		return refuse("spec", err.Error())
	}
	return causes
}
