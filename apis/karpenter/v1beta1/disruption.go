package v1beta1

import (
	"time"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/unhook/unhook/apis/internal/rules"
)

// Disruption says when a pool's nodes may be replaced or removed.
//
// +kubebuilder:validation:XValidation:rule=`self.?consolidateAfter.orValue('Never') == 'Never' || self.?consolidationPolicy.orValue('WhenUnderutilized') == 'WhenEmpty'`,message="must be Never or absent unless consolidationPolicy is WhenEmpty",fieldPath=".consolidateAfter"
// +kubebuilder:validation:XValidation:rule=`has(self.consolidateAfter) || self.?consolidationPolicy.orValue('WhenUnderutilized') != 'WhenEmpty'`,message="must be set when consolidationPolicy is WhenEmpty",fieldPath=".consolidateAfter"
type Disruption struct {
	// ConsolidationPolicy says which nodes may be removed to save cost.
	// +kubebuilder:validation:Enum=WhenEmpty;WhenUnderutilized
	// +kubebuilder:default=WhenUnderutilized
	// +optional
	ConsolidationPolicy string `json:"consolidationPolicy,omitempty"`
	// ConsolidateAfter is how long a node must have been empty. It goes with WhenEmpty.
	// +optional
	ConsolidateAfter *Timeout `json:"consolidateAfter,omitempty"`
	// ExpireAfter is the age at which a node is replaced.
	// +kubebuilder:default="720h"
	// +optional
	ExpireAfter *Timeout `json:"expireAfter,omitempty"`
	// Budgets cap how many nodes are disrupted at once. The strictest active one holds.
	// +kubebuilder:validation:MaxItems=50
	// +kubebuilder:default={{nodes: "10%"}}
	// +optional
	Budgets []Budget `json:"budgets,omitzero"`
}

// Timeout is Never, or a Go duration that starts with whole hours, minutes or seconds.
//
// ---
// apis/cel/durations.cel has the rule laid out and explained.
//
// +kubebuilder:validation:MaxLength=40
// +kubebuilder:validation:Pattern=`^[0-9]+[hms]|Never$`
// +cel: self == 'Never' || isUnsignedDuration(self)
// +kubebuilder:validation:XValidation:rule=`self == 'Never' || self.matches('^(([0-9]+[.]?[0-9]*|[.][0-9]+)(ns|us|µs|μs|ms|s|m|h))+$') && self.findAll('[0-9.]+[^0-9.]+').map(t, double(t.find('[0-9.]+')) * double(int(duration('1' + t.find('[^0-9.]+'))))).sum() < 1e19 && self.findAll('[0-9.]+[^0-9.]+').map(t, uint('0' + t.find('^[0-9]*')) * uint(int(duration('1' + t.find('[^0-9.]+')))) + uint(int(duration('0' + t.find('[^0-9].*'))))).sum() <= 9223372036854775807u`,message="must be Never or a duration such as 1h30m, of at most 2562047h47m16.854775807s"
type Timeout string

const (
	afterForbiddenMessage = "must be Never or absent unless consolidationPolicy is WhenEmpty"
	afterRequiredMessage  = "must be set when consolidationPolicy is WhenEmpty"
	timeoutMessage        = "must be Never or a duration such as 1h30m, of at most 2562047h47m16.854775807s"
)

const never Timeout = "Never"

func (d Disruption) validate(at rules.Change) field.ErrorList {
	after := at.Child("consolidateAfter")
	errs := append(d.ConsolidateAfter.validate(after), d.ExpireAfter.validate(at.Child("expireAfter"))...)

	whenEmpty := d.ConsolidationPolicy == "WhenEmpty"
	switch {
	case whenEmpty && d.ConsolidateAfter == nil:
		errs = append(errs, field.Invalid(after.Path(), field.OmitValueType{}, afterRequiredMessage))
	case !whenEmpty && d.ConsolidateAfter != nil && *d.ConsolidateAfter != never:
		errs = append(errs, field.Invalid(after.Path(), *d.ConsolidateAfter, afterForbiddenMessage))
	}

	budgets := at.Child("budgets")
	for i, budget := range d.Budgets {
		errs = append(errs, budgets.Ratchet(budget.validate(budgets.Path().Index(i)))...)
	}

	return at.Ratchet(errs)
}

func (t *Timeout) validate(at rules.Change) field.ErrorList {
	if t == nil || *t == never || isDuration(string(*t)) {
		return nil
	}
	return at.Ratchet(field.ErrorList{field.Invalid(at.Path(), *t, timeoutMessage)})
}

func isDuration(text string) bool {
	_, err := time.ParseDuration(text)
	return err == nil
}
