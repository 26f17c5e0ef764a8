package v1beta1

import (
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/unhook/unhook/apis/internal/rules"
)

// Labels are put on a node.
//
// ---
// A schema cannot bound a key, so the rules look at its length before they spend
// a regular expression on it.
//
// +kubebuilder:validation:MaxProperties=100
// +cel: self.all(k, isLabelKey(k))
// +kubebuilder:validation:XValidation:rule=`self.all(k, k.indexOf('/') <= 253 && size(k) - k.indexOf('/') <= 64 && k.matches('^([a-z0-9]+(([.]|-+)[a-z0-9]+)*/)?[A-Za-z0-9]+([-_.]+[A-Za-z0-9]+)*$'))`,message="a key must be at most 63 letters, digits, '-', '_' and '.', with a letter or digit at each end, after an optional DNS subdomain and '/'"
// +kubebuilder:validation:XValidation:rule=`!('karpenter.sh/nodepool' in self)`,message="the key karpenter.sh/nodepool is set by Karpenter; remove it"
// +cel: shortKeysOf(self).all(k, respectsReservedDomains(k, wellKnownKeys()))
// +kubebuilder:validation:XValidation:rule=`self.filter(k, size(k) <= 317).all(k, !k.matches('^[^/]*(kubernetes[.]io|k8s[.]io|karpenter[.]sh)(/|$)') || k.matches('^[^/]*(kops[.]k8s[.]io|node(-restriction)?[.]kubernetes[.]io)(/|$)') || k in ['karpenter.sh/nodepool', 'karpenter.sh/capacity-type', 'kubernetes.io/arch', 'kubernetes.io/os', 'topology.kubernetes.io/region', 'topology.kubernetes.io/zone'])`,message="a key in a domain of Kubernetes or Karpenter must be a well-known label; use a domain of your own"
// +cel: shortKeysOf(self).all(k, respectsAWSDomain(k, awsKeys()))
// +kubebuilder:validation:XValidation:rule=`self.filter(k, size(k) <= 317).all(k, !k.matches('^[^/]*karpenter[.]k8s[.]aws(/|$)') || k in ['karpenter.k8s.aws/instance-accelerator-count', 'karpenter.k8s.aws/instance-accelerator-manufacturer', 'karpenter.k8s.aws/instance-accelerator-name', 'karpenter.k8s.aws/instance-category', 'karpenter.k8s.aws/instance-cpu', 'karpenter.k8s.aws/instance-cpu-manufacturer', 'karpenter.k8s.aws/instance-ebs-bandwidth', 'karpenter.k8s.aws/instance-encryption-in-transit-supported', 'karpenter.k8s.aws/instance-family', 'karpenter.k8s.aws/instance-generation', 'karpenter.k8s.aws/instance-gpu-count', 'karpenter.k8s.aws/instance-gpu-manufacturer', 'karpenter.k8s.aws/instance-gpu-memory', 'karpenter.k8s.aws/instance-gpu-name', 'karpenter.k8s.aws/instance-hypervisor', 'karpenter.k8s.aws/instance-local-nvme', 'karpenter.k8s.aws/instance-memory', 'karpenter.k8s.aws/instance-network-bandwidth', 'karpenter.k8s.aws/instance-size'])`,message="a key in the domain karpenter.k8s.aws must be a known instance label; check its spelling or use a domain of your own"
type Labels map[string]LabelValue

// LabelValue is the value of a label.
//
// +kubebuilder:validation:MaxLength=63
// +kubebuilder:validation:Pattern=`^([A-Za-z0-9]+([-_.]+[A-Za-z0-9]+)*)?$`
type LabelValue string

const (
	keySyntaxMessage = "a key must be at most 63 letters, digits, '-', '_' and '.', " +
		"with a letter or digit at each end, after an optional DNS subdomain and '/'"
	poolKeyMessage = "the key karpenter.sh/nodepool is set by Karpenter; remove it"
	domainMessage  = "a key in a domain of Kubernetes or Karpenter must be a well-known label; " +
		"use a domain of your own"
)

const (
	poolKey      = "karpenter.sh/nodepool"
	maxKeyLength = 253 + len("/") + 63
)

// Domains match as plain suffixes, with no regard for dots, as in Karpenter.
var (
	reservedDomains = []string{"kubernetes.io", "k8s.io", "karpenter.sh"}
	openDomains     = []string{"kops.k8s.io", "node.kubernetes.io", "node-restriction.kubernetes.io"}
)

// wellKnownKeys may be used although their domains are reserved.
var wellKnownKeys = []string{
	poolKey,
	"karpenter.sh/capacity-type",
	"kubernetes.io/arch",
	"kubernetes.io/os",
	"topology.kubernetes.io/region",
	"topology.kubernetes.io/zone",
}

func (l Labels) validate(at rules.Change) field.ErrorList {
	var errs field.ErrorList
	for _, key := range slices.Sorted(maps.Keys(l)) {
		path := at.Path().Key(key)
		if len(validation.IsQualifiedName(key)) > 0 {
			errs = append(errs, field.Invalid(path, key, keySyntaxMessage))
		}
		if key == poolKey {
			errs = append(errs, field.Invalid(path, key, poolKeyMessage))
		}
		if utf8.RuneCountInString(key) <= maxKeyLength {
			errs = append(errs, validateDomain(path, key)...)
		}
	}

	return at.Ratchet(errs)
}

// validateDomain keeps users out of reserved domains. A key with no slash is
// its own domain.
func validateDomain(path *field.Path, key string) field.ErrorList {
	domain, _, _ := strings.Cut(key, "/")
	within := func(suffix string) bool { return strings.HasSuffix(domain, suffix) }
	isReserved := slices.ContainsFunc(reservedDomains, within) && !slices.ContainsFunc(openDomains, within)

	if isReserved && !slices.Contains(wellKnownKeys, key) {
		return field.ErrorList{field.Invalid(path, key, domainMessage)}
	}
	if within(awsDomain) && !slices.Contains(awsKeys, key) {
		return field.ErrorList{field.Invalid(path, key, awsDomainMessage)}
	}

	return nil
}
