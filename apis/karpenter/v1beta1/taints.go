package v1beta1

import (
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/unhook/unhook/apis/internal/rules"
)

// Taints keep pods off a node. No two may share key and effect.
//
// ---
// Comparing pairs costs the same for any length of key; comparing strings does
// not. A stored list that is over the bound is skipped, lest it overrun the limit.
//
// +kubebuilder:validation:MaxItems=250
// +kubebuilder:validation:XValidation:rule=`[(size(self) <= 250 ? self : []).map(t, [t.?key, t.?effect])].all(pairs, pairs.all(a, pairs.exists_one(b, a == b)))`,message="two taints have the same key and effect; remove one"
type Taints []Taint

// Taint keeps off a node the pods that do not tolerate it.
type Taint struct {
	// Key is what a toleration names.
	// +kubebuilder:validation:MaxLength=512
	// +kubebuilder:validation:Pattern=`^([a-z0-9]+(([.]|-+)[a-z0-9]+)*/)?[A-Za-z0-9]+([-_.]+[A-Za-z0-9]+)*$`
	// +kubebuilder:validation:XValidation:rule=`self.matches('^([^/]{0,253}/)?[^/]{0,63}$')`,message="a key may have at most 63 characters, after an optional prefix of at most 253"
	Key string `json:"key"`
	// Value has the syntax of a key.
	// +kubebuilder:validation:MaxLength=512
	// +kubebuilder:validation:Pattern=`^([a-z0-9]+(([.]|-+)[a-z0-9]+)*/)?[A-Za-z0-9]+([-_.]+[A-Za-z0-9]+)*$`
	// +kubebuilder:validation:XValidation:rule=`self.matches('^([^/]{0,253}/)?[^/]{0,63}$')`,message="a value may have at most 63 characters, after an optional prefix of at most 253"
	// +optional
	Value string `json:"value,omitempty"`
	// Effect is what happens to pods that do not tolerate the taint.
	// +kubebuilder:validation:Enum=NoSchedule;PreferNoSchedule;NoExecute
	Effect string `json:"effect"`
	// TimeAdded is when the taint was added, in RFC 3339.
	// ---
	// The server checks datetime as it does date-time, but CEL then sees the text. A
	// date-time it would parse first, crashing on what this rule is there to refuse.
	// +kubebuilder:validation:Format=datetime
	// +kubebuilder:validation:MaxLength=64
	// +cel: isGoTime(self)
	// +kubebuilder:validation:XValidation:rule=`self.matches('^[-0-9]{10}T[:0-9]{8}([.,][0-9]+)?(Z|[-+]([01][0-9]|2[0-4]):([0-5][0-9]|60))$')`,message="timeAdded must be written like 2030-01-02T15:04:05Z, with T and Z in upper case and an offset of at most 24 hours"
	// +optional
	TimeAdded string `json:"timeAdded,omitempty"`
}

const (
	taintValueMessage     = "a value may have at most 63 characters, after an optional prefix of at most 253"
	duplicateTaintMessage = "two taints have the same key and effect; remove one"
	sharedTaintMessage    = "a startup taint has the same key and effect as one in taints; remove one"
	timeAddedMessage      = "timeAdded must be written like 2030-01-02T15:04:05Z, " +
		"with T and Z in upper case and an offset of at most 24 hours"
)

// validateTaints judges both lists of the node spec at node.
func validateTaints(node rules.Change, taints, startupTaints Taints) field.ErrorList {
	startup := node.Child("startupTaints")
	var shared field.ErrorList
	for i, taint := range startupTaints {
		if slices.ContainsFunc(taints, taint.repeats) {
			shared = append(shared, field.Invalid(startup.Path().Index(i), taint.Key, sharedTaintMessage))
		}
	}

	return slices.Concat(taints.validate(node.Child("taints")), startupTaints.validate(startup), node.Ratchet(shared))
}

func (ts Taints) validate(at rules.Change) field.ErrorList {
	var errs field.ErrorList
	for i, taint := range ts {
		path := at.Path().Index(i)

		// The schema has checked the shapes, so only a length can be wrong.
		if len(validation.IsQualifiedName(taint.Key)) > 0 {
			errs = append(errs, field.Invalid(path.Child("key"), taint.Key, keyLengthMessage))
		}
		if taint.Value != "" && len(validation.IsQualifiedName(taint.Value)) > 0 {
			errs = append(errs, field.Invalid(path.Child("value"), taint.Value, taintValueMessage))
		}
		if taint.TimeAdded != "" && !isTime(taint.TimeAdded) {
			errs = append(errs, field.Invalid(path.Child("timeAdded"), taint.TimeAdded, timeAddedMessage))
		}
		if slices.ContainsFunc(ts[:i], taint.repeats) {
			errs = append(errs, field.Invalid(path, taint.Key, duplicateTaintMessage))
		}
	}

	return at.Ratchet(errs)
}

func (t Taint) repeats(other Taint) bool { return t.Key == other.Key && t.Effect == other.Effect }

func isTime(text string) bool {
	_, err := time.Parse(time.RFC3339, text)
	return err == nil
}
