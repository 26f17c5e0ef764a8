package v1beta1

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/unhook/unhook/apis/internal/rules"
)

// Amounts gives an amount for each of some resources.
//
// ---
// CEL crashes on reading an amount that is sent as 8.0. Looking the map up in a list
// reads every amount too, but answers false. Such a map cannot be checked, so the
// CRD refuses it. A webhook or a policy is handed 8, and has no such rule.
//
// +kubebuilder:validation:MaxProperties=256
// +kubebuilder:validation:XValidation:rule=`self in [self]`,message="an amount is written like 8.0; write it as 8, or in quotes"
// +cel: !(self in [self]) || valuesOf(self).all(v, type(v) != string || hasValidExponent(v))
// +kubebuilder:validation:XValidation:rule=`!(self in [self]) || self.map(k, self[k]).all(v, type(v) != string || !v.matches('[eE][-+.0-9]') || v.matches('[eE][-+]?0*[0-9]{1,19}$') && uint(v.find('[0-9]+$')) <= (v.matches('-[0-9]+$') ? 9223372036854775808u : 9223372036854775807u))`,message="an exponent must be a whole number that fits in 64 bits, as in 1e3"
type Amounts map[string]Amount

// Amount is an integer, or a Kubernetes quantity such as 500Mi.
//
// ---
// It stays text because resource.Quantity fails to decode without naming a field,
// and takes minutes over 1e-999999999.
//
// +kubebuilder:validation:Type=""
// +kubebuilder:validation:XIntOrString
// +kubebuilder:validation:MaxLength=64
// +kubebuilder:validation:Pattern=`^[-+]?([0-9]+[.]?[0-9]*|[.][0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?([0-9]+[.]?[0-9]*|[.][0-9]+))?$`
type Amount string

// UnmarshalJSON reads a string, or the text of a number.
func (a *Amount) UnmarshalJSON(raw []byte) error {
	if raw[0] == '"' {
		return json.Unmarshal(raw, (*string)(a))
	}
	*a = Amount(raw)
	return nil
}

const exponentMessage = "an exponent must be a whole number that fits in 64 bits, as in 1e3"

var exponentStart = regexp.MustCompile(`[eE][-+.0-9]`)

func (a Amounts) validate(at rules.Change) field.ErrorList {
	return checkValues(at, a, hasValidExponent, exponentMessage)
}

// hasValidExponent is all that a quantity needs beyond the schema's pattern.
func hasValidExponent(amount string) bool {
	if !exponentStart.MatchString(amount) {
		return true
	}
	_, err := strconv.ParseInt(amount[strings.LastIndexAny(amount, "eE")+1:], 10, 64)
	return err == nil
}

// checkValues reports each value of a changed map that is not ok.
func checkValues[V ~string](
	at rules.Change, entries map[string]V, ok func(string) bool, message string,
) field.ErrorList {
	var errs field.ErrorList
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		if value := string(entries[key]); !ok(value) {
			errs = append(errs, field.Invalid(at.Path().Key(key), value, message))
		}
	}
	return at.Ratchet(errs)
}
