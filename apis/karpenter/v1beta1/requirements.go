package v1beta1

import (
	"slices"
	"strconv"

	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/unhook/unhook/apis/internal/rules"
)

// Requirements constrain a node's labels. All must hold.
//
// ---
// The total keeps a policy within its cost limit. It leaves out requirements with
// one value, so that those which defaulting adds never tip an object over it.
//
// +kubebuilder:validation:MaxItems=100
// +kubebuilder:validation:XValidation:rule=`self.map(r, size(r.?values.orValue([]))).filter(n, n > 1).sum() <= 5000`,message="requirements with several values may have at most 5000 among them; remove some"
type Requirements []Requirement

// Requirement constrains one label of a node.
//
// +kubebuilder:validation:XValidation:rule=`self.?operator.orValue("") != 'In' || size(self.?values.orValue([])) > 0`,message="the operator In needs at least one value",fieldPath=".values"
// +kubebuilder:validation:XValidation:rule=`self.?operator.orValue("") != 'In' || double(size(self.?values.orValue([]))) >= self.?minValues.orValue(0.0)`,message="the operator In needs at least minValues values; add values or lower minValues",fieldPath=".values"
// +kubebuilder:validation:XValidation:rule=`!(self.?operator.orValue("") in ['Gt', 'Lt']) || size(self.?values.orValue([])) == 1 && self.values[0].matches('^0*[0-9]{1,19}$') && uint(self.values[0]) <= 9223372036854775807u`,message="the operators Gt and Lt need exactly one value, a whole number from 0 to 9223372036854775807",fieldPath=".values"
type Requirement struct {
	// Key is the label.
	// +kubebuilder:validation:MaxLength=316
	// +kubebuilder:validation:Pattern=`^([a-z0-9]+(([.]|-+)[a-z0-9]+)*/)?[A-Za-z0-9]+([-_.]+[A-Za-z0-9]+)*$`
	// +kubebuilder:validation:XValidation:rule=`self.matches('^([^/]{0,253}/)?[^/]{0,63}$')`,message="a key may have at most 63 characters, after an optional prefix of at most 253"
	// +cel: respectsReservedDomains(self, wellKnownKeys() + deprecatedKeys())
	// +kubebuilder:validation:XValidation:rule=`!self.matches('^[^/]*(kubernetes[.]io|k8s[.]io|karpenter[.]sh)(/|$)') || self.matches('^[^/]*(kops[.]k8s[.]io|node(-restriction)?[.]kubernetes[.]io)(/|$)') || self in ['karpenter.sh/nodepool', 'karpenter.sh/capacity-type', 'kubernetes.io/arch', 'kubernetes.io/os', 'topology.kubernetes.io/region', 'topology.kubernetes.io/zone', 'beta.kubernetes.io/arch', 'beta.kubernetes.io/instance-type', 'beta.kubernetes.io/os', 'failure-domain.beta.kubernetes.io/region', 'failure-domain.beta.kubernetes.io/zone']`,message="a key in a domain of Kubernetes or Karpenter must be a well-known label; use a domain of your own"
	// +cel: respectsAWSDomain(self, awsKeys())
	// +kubebuilder:validation:XValidation:rule=`!self.matches('^[^/]*karpenter[.]k8s[.]aws(/|$)') || self in ['karpenter.k8s.aws/instance-accelerator-count', 'karpenter.k8s.aws/instance-accelerator-manufacturer', 'karpenter.k8s.aws/instance-accelerator-name', 'karpenter.k8s.aws/instance-category', 'karpenter.k8s.aws/instance-cpu', 'karpenter.k8s.aws/instance-cpu-manufacturer', 'karpenter.k8s.aws/instance-ebs-bandwidth', 'karpenter.k8s.aws/instance-encryption-in-transit-supported', 'karpenter.k8s.aws/instance-family', 'karpenter.k8s.aws/instance-generation', 'karpenter.k8s.aws/instance-gpu-count', 'karpenter.k8s.aws/instance-gpu-manufacturer', 'karpenter.k8s.aws/instance-gpu-memory', 'karpenter.k8s.aws/instance-gpu-name', 'karpenter.k8s.aws/instance-hypervisor', 'karpenter.k8s.aws/instance-local-nvme', 'karpenter.k8s.aws/instance-memory', 'karpenter.k8s.aws/instance-network-bandwidth', 'karpenter.k8s.aws/instance-size']`,message="a key in the domain karpenter.k8s.aws must be a known instance label; check its spelling or use a domain of your own"
	Key string `json:"key"`
	// Operator relates the label to the values.
	// +kubebuilder:validation:Enum=In;NotIn;Exists;DoesNotExist;Gt;Lt
	Operator string `json:"operator"`
	// Values are label values. In needs at least one; Gt and Lt need one whole number.
	// +kubebuilder:validation:MaxItems=1000
	// +optional
	Values []RequirementValue `json:"values,omitempty"`
	// MinValues is how many different values the candidate instances must offer.
	// ---
	// The schema says number because CEL crashes on an integer that is sent as 2.0.
	// +kubebuilder:validation:Type=number
	// +kubebuilder:validation:MultipleOf=1
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=50
	// +optional
	MinValues *int `json:"minValues,omitempty"`
}

// RequirementValue is a label value.
//
// ---
// A rule's estimated cost grows with the length of its regular expression. Three
// short ones leave room for 1000 values in each requirement; a whole one, for 300.
//
// +kubebuilder:validation:MaxLength=100
// +kubebuilder:validation:XValidation:rule=`size(self) <= 63 && !self.matches(r'[^-.\w]')`,message="a value must be at most 63 letters, digits, '-', '_' and '.', with a letter or digit at each end"
// +kubebuilder:validation:XValidation:rule=`!self.matches('^[-._]')`,message="a value must be at most 63 letters, digits, '-', '_' and '.', with a letter or digit at each end"
// +kubebuilder:validation:XValidation:rule=`!self.matches('[-._]$')`,message="a value must be at most 63 letters, digits, '-', '_' and '.', with a letter or digit at each end"
type RequirementValue string

const (
	keyLengthMessage  = "a key may have at most 63 characters, after an optional prefix of at most 253"
	labelValueMessage = "a value must be at most 63 letters, digits, '-', '_' and '.', " +
		"with a letter or digit at each end"
	inValuesMessage   = "the operator In needs at least one value"
	minValuesMessage  = "the operator In needs at least minValues values; add values or lower minValues"
	comparisonMessage = "the operators Gt and Lt need exactly one value, a whole number from 0 to 9223372036854775807"
	valueCountMessage = "requirements with several values may have at most 5000 among them; remove some"
)

const (
	maxRequirements = 100
	maxValueCount   = 5000
)

// deprecatedKeys may be required of a node, but not put on one.
var deprecatedKeys = []string{
	"beta.kubernetes.io/arch",
	"beta.kubernetes.io/instance-type",
	"beta.kubernetes.io/os",
	"failure-domain.beta.kubernetes.io/region",
	"failure-domain.beta.kubernetes.io/zone",
}

func (rs Requirements) validate(at rules.Change) field.ErrorList {
	var errs field.ErrorList
	count := 0
	for i, r := range rs {
		path := at.Path().Index(i)
		errs = slices.Concat(errs, r.validateKey(path.Child("key")), r.validateValues(path.Child("values")))
		if len(r.Values) > 1 {
			count += len(r.Values)
		}
	}

	if count > maxValueCount {
		errs = append(errs, field.Invalid(at.Path(), count, valueCountMessage))
	}

	return at.Ratchet(errs)
}

func (rs Requirements) forbidPoolKey(at rules.Change) field.ErrorList {
	var errs field.ErrorList
	for i, r := range rs {
		if r.Key == poolKey {
			errs = append(errs, field.Invalid(at.Path().Index(i).Child("key"), r.Key, poolKeyMessage))
		}
	}
	return at.Ratchet(errs)
}

func (r Requirement) validateKey(path *field.Path) field.ErrorList {
	if slices.Contains(deprecatedKeys, r.Key) {
		return nil
	}

	errs := validateDomain(path, r.Key)
	// The schema has checked the shape, so only a length can be wrong.
	if len(validation.IsQualifiedName(r.Key)) > 0 {
		errs = append(errs, field.Invalid(path, r.Key, keyLengthMessage))
	}

	return errs
}

func (r Requirement) validateValues(path *field.Path) field.ErrorList {
	var errs field.ErrorList
	for i, value := range r.Values {
		if len(validation.IsValidLabelValue(string(value))) > 0 {
			errs = append(errs, field.Invalid(path.Index(i), value, labelValueMessage))
		}
	}

	switch r.Operator {
	case "In":
		if len(r.Values) == 0 {
			errs = append(errs, field.Invalid(path, field.OmitValueType{}, inValuesMessage))
		}
		if r.MinValues != nil && len(r.Values) < *r.MinValues {
			errs = append(errs, field.Invalid(path, field.OmitValueType{}, minValuesMessage))
		}
	case "Gt", "Lt":
		if len(r.Values) != 1 || !isWholeNumber(string(r.Values[0])) {
			errs = append(errs, field.Invalid(path, field.OmitValueType{}, comparisonMessage))
		}
	}

	return errs
}

func isWholeNumber(text string) bool {
	_, err := strconv.ParseUint(text, 10, 63)
	return err == nil
}
