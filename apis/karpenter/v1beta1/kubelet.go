package v1beta1

import (
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/unhook/unhook/apis/internal/rules"
)

// KubeletConfiguration overrides settings of a node's kubelet.
//
// ---
// Some servers enforce the format int32 and some do not, so its bounds are spelled out.
//
// +kubebuilder:validation:XValidation:rule=`!has(self.imageGCHighThresholdPercent) || !has(self.imageGCLowThresholdPercent) || self.imageGCHighThresholdPercent > self.imageGCLowThresholdPercent`,message="must be greater than imageGCLowThresholdPercent",fieldPath=".imageGCHighThresholdPercent"
// +kubebuilder:validation:XValidation:rule=`!has(self.evictionSoft) || self.evictionSoft.all(k, k in self.?evictionSoftGracePeriod.orValue({}))`,message="needs an entry for each signal in evictionSoft",fieldPath=".evictionSoftGracePeriod"
// +kubebuilder:validation:XValidation:rule=`!has(self.evictionSoftGracePeriod) || self.evictionSoftGracePeriod.all(k, k in self.?evictionSoft.orValue({}))`,message="needs an entry for each signal in evictionSoftGracePeriod",fieldPath=".evictionSoft"
type KubeletConfiguration struct {
	// ClusterDNS lists the addresses of the cluster's DNS servers.
	// +optional
	ClusterDNS []string `json:"clusterDNS,omitempty"`
	// MaxPods caps the pods on the node.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=2147483647
	// +optional
	MaxPods *int32 `json:"maxPods,omitempty"`
	// PodsPerCore caps the pods on the node by its cores.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=2147483647
	// +optional
	PodsPerCore *int32 `json:"podsPerCore,omitempty"`
	// SystemReserved is set aside for the operating system.
	// +optional
	SystemReserved Reservations `json:"systemReserved,omitempty"`
	// KubeReserved is set aside for the daemons of Kubernetes.
	// +optional
	KubeReserved Reservations `json:"kubeReserved,omitempty"`
	// EvictionHard says when pods are evicted at once.
	// +optional
	EvictionHard Thresholds `json:"evictionHard,omitempty"`
	// EvictionSoft says when pods are evicted after a grace period.
	// +optional
	EvictionSoft Thresholds `json:"evictionSoft,omitempty"`
	// EvictionSoftGracePeriod has a duration for each signal in evictionSoft.
	// +optional
	EvictionSoftGracePeriod GracePeriods `json:"evictionSoftGracePeriod,omitempty"`
	// EvictionMaxPodGracePeriod caps, in seconds, how long a softly evicted pod may take to stop.
	// +kubebuilder:validation:Minimum=-2147483648
	// +kubebuilder:validation:Maximum=2147483647
	// +optional
	EvictionMaxPodGracePeriod *int32 `json:"evictionMaxPodGracePeriod,omitempty"`
	// ImageGCHighThresholdPercent is the disk usage at which unused images are deleted.
	// ---
	// The schema says number because CEL crashes on an integer that is sent as 80.0.
	// +kubebuilder:validation:Type=number
	// +kubebuilder:validation:MultipleOf=1
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=100
	// +optional
	ImageGCHighThresholdPercent *int `json:"imageGCHighThresholdPercent,omitempty"`
	// ImageGCLowThresholdPercent is the disk usage at which deleting stops.
	// ---
	// The schema says number because CEL crashes on an integer that is sent as 80.0.
	// +kubebuilder:validation:Type=number
	// +kubebuilder:validation:MultipleOf=1
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=100
	// +optional
	ImageGCLowThresholdPercent *int `json:"imageGCLowThresholdPercent,omitempty"`
	// CPUCFSQuota makes the kubelet enforce CPU limits.
	// +optional
	CPUCFSQuota *bool `json:"cpuCFSQuota,omitempty"`
}

// Reservations sets amounts of a node's resources aside.
//
// +kubebuilder:validation:MaxProperties=16
// +kubebuilder:validation:XValidation:rule=`self.all(k, k in ['cpu', 'memory', 'ephemeral-storage', 'pid'])`,message="a key must be cpu, memory, ephemeral-storage or pid"
// +kubebuilder:validation:XValidation:rule=`self.all(k, !self[k].startsWith('-'))`,message="an amount may not be negative; remove the minus sign"
// +cel: self.all(k, hasValidExponent(self[k]))
// +kubebuilder:validation:XValidation:rule=`self.all(k, !self[k].matches('[eE][-+.0-9]') || self[k].matches('[eE][-+]?0*[0-9]{1,19}$') && uint(self[k].find('[0-9]+$')) <= (self[k].matches('-[0-9]+$') ? 9223372036854775808u : 9223372036854775807u))`,message="an exponent must be a whole number that fits in 64 bits, as in 1e3"
// +cel: self.all(k, keepsItsSign(self[k]))
// +kubebuilder:validation:XValidation:rule=`self.all(k, !self[k].matches('^[+]?[0-9]+[kMG]?$') || quantity(self[k]).isLessThan(quantity('9223372036854775808')) || quantity(self[k]).isGreaterThan(quantity('18446744073709551615')))`,message="an amount overflows a signed 64-bit integer; keep it below 9223372036854775808"
type Reservations map[string]Reservation

// Reservation is a Kubernetes quantity, such as 500Mi.
//
// +kubebuilder:validation:MaxLength=64
// +kubebuilder:validation:Pattern=`^[-+]?([0-9]+[.]?[0-9]*|[.][0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?([0-9]+[.]?[0-9]*|[.][0-9]+))?$`
type Reservation string

// Thresholds gives the level at which each eviction signal fires.
//
// +kubebuilder:validation:MaxProperties=16
// +cel: self.all(k, k in evictionSignals())
// +kubebuilder:validation:XValidation:rule=`self.all(k, k in ['memory.available', 'nodefs.available', 'nodefs.inodesFree', 'imagefs.available', 'imagefs.inodesFree', 'pid.available'])`,message="a key must be memory.available, nodefs.available, nodefs.inodesFree, imagefs.available, imagefs.inodesFree or pid.available"
// +kubebuilder:validation:XValidation:rule=`self.all(k, self[k] != "")`,message="a threshold may not be empty; give a percentage or an amount, such as 5% or 500Mi"
// +cel: self.all(k, hasValidExponent(self[k]))
// +kubebuilder:validation:XValidation:rule=`self.all(k, !self[k].matches('[eE][-+.0-9]') || self[k].matches('[eE][-+]?0*[0-9]{1,19}$') && uint(self[k].find('[0-9]+$')) <= (self[k].matches('-[0-9]+$') ? 9223372036854775808u : 9223372036854775807u))`,message="an exponent must be a whole number that fits in 64 bits, as in 1e3"
type Thresholds map[string]Threshold

// Threshold is a percentage or a Kubernetes quantity.
//
// +kubebuilder:validation:MaxLength=64
// +kubebuilder:validation:Pattern=`^(([0-9]{1,2}([.][0-9]{1,2})?|100([.]00?)?)%|[-+]?([0-9]+[.]?[0-9]*|[.][0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?([0-9]+[.]?[0-9]*|[.][0-9]+))?)?$`
type Threshold string

// GracePeriods says how long each eviction signal may fire before pods are evicted.
//
// +kubebuilder:validation:MaxProperties=16
// +cel: self.all(k, k in evictionSignals())
// +kubebuilder:validation:XValidation:rule=`self.all(k, k in ['memory.available', 'nodefs.available', 'nodefs.inodesFree', 'imagefs.available', 'imagefs.inodesFree', 'pid.available'])`,message="a key must be memory.available, nodefs.available, nodefs.inodesFree, imagefs.available, imagefs.inodesFree or pid.available"
// +cel: self.all(k, isDuration(self[k]))
// +kubebuilder:validation:XValidation:rule=`self.all(k, self[k].matches('^[-+]?(0|(([0-9]+[.]?[0-9]*|[.][0-9]+)(ns|us|µs|μs|ms|s|m|h))+)$') && self[k].findAll('[0-9.]+[^0-9.]+').map(t, double(t.find('[0-9.]+')) * double(int(duration('1' + t.find('[^0-9.]+'))))).sum() < 1e19 && self[k].findAll('[0-9.]+[^0-9.]+').map(t, uint('0' + t.find('^[0-9]*')) * uint(int(duration('1' + t.find('[^0-9.]+')))) + uint(int(duration('0' + t.find('[^0-9].*'))))).sum() <= (self[k].startsWith('-') ? 9223372036854775808u : 9223372036854775807u))`,message="a grace period must be a duration such as 1m30s, of at most 2562047h47m16.854775807s"
type GracePeriods map[string]GracePeriod

// GracePeriod is a Go duration, such as 1m30s.
//
// +kubebuilder:validation:MaxLength=40
type GracePeriod string

const (
	imageGCMessage        = "must be greater than imageGCLowThresholdPercent"
	missingGraceMessage   = "needs an entry for each signal in evictionSoft"
	missingSoftMessage    = "needs an entry for each signal in evictionSoftGracePeriod"
	reservedKeyMessage    = "a key must be cpu, memory, ephemeral-storage or pid"
	negativeMessage       = "an amount may not be negative; remove the minus sign"
	overflowMessage       = "an amount overflows a signed 64-bit integer; keep it below 9223372036854775808"
	emptyThresholdMessage = "a threshold may not be empty; give a percentage or an amount, such as 5% or 500Mi"
	gracePeriodMessage    = "a grace period must be a duration such as 1m30s, of at most 2562047h47m16.854775807s"
	signalMessage         = "a key must be memory.available, nodefs.available, nodefs.inodesFree, " +
		"imagefs.available, imagefs.inodesFree or pid.available"
)

var (
	reservableResources = []string{"cpu", "memory", "ephemeral-storage", "pid"}
	evictionSignals     = []string{
		"memory.available",
		"nodefs.available",
		"nodefs.inodesFree",
		"imagefs.available",
		"imagefs.inodesFree",
		"pid.available",
	}
)

func (k *KubeletConfiguration) validate(at rules.Change) field.ErrorList {
	if k == nil {
		return nil
	}

	soft, grace := at.Child("evictionSoft"), at.Child("evictionSoftGracePeriod")
	softSignals := slices.Collect(maps.Keys(k.EvictionSoft))
	graceSignals := slices.Collect(maps.Keys(k.EvictionSoftGracePeriod))

	return at.Ratchet(slices.Concat(
		k.SystemReserved.validate(at.Child("systemReserved")),
		k.KubeReserved.validate(at.Child("kubeReserved")),
		k.EvictionHard.validate(at.Child("evictionHard")),
		k.EvictionSoft.validate(soft),
		k.EvictionSoftGracePeriod.validate(grace),
		checkKeys(grace.Path(), k.EvictionSoft, graceSignals, missingGraceMessage),
		checkKeys(soft.Path(), k.EvictionSoftGracePeriod, softSignals, missingSoftMessage),
		k.validateImageGC(at.Path()),
	))
}

func (k *KubeletConfiguration) validateImageGC(path *field.Path) field.ErrorList {
	high, low := k.ImageGCHighThresholdPercent, k.ImageGCLowThresholdPercent
	if high == nil || low == nil || *high > *low {
		return nil
	}
	return field.ErrorList{field.Invalid(path.Child("imageGCHighThresholdPercent"), *high, imageGCMessage)}
}

func (r Reservations) validate(at rules.Change) field.ErrorList {
	return slices.Concat(
		at.Ratchet(checkKeys(at.Path(), r, reservableResources, reservedKeyMessage)),
		checkValues(at, r, func(amount string) bool { return !strings.HasPrefix(amount, "-") }, negativeMessage),
		checkValues(at, r, hasValidExponent, exponentMessage),
		checkValues(at, r, keepsItsSign, overflowMessage),
	)
}

func (t Thresholds) validate(at rules.Change) field.ErrorList {
	return slices.Concat(
		at.Ratchet(checkKeys(at.Path(), t, evictionSignals, signalMessage)),
		checkValues(at, t, func(threshold string) bool { return threshold != "" }, emptyThresholdMessage),
		checkValues(at, t, hasValidExponent, exponentMessage),
	)
}

func (g GracePeriods) validate(at rules.Change) field.ErrorList {
	return slices.Concat(
		at.Ratchet(checkKeys(at.Path(), g, evictionSignals, signalMessage)),
		checkValues(at, g, isDuration, gracePeriodMessage),
	)
}

// checkKeys reports, beneath path, each key of entries that is not allowed.
func checkKeys[V any](path *field.Path, entries map[string]V, allowed []string, message string) field.ErrorList {
	var errs field.ErrorList
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		if !slices.Contains(allowed, key) {
			errs = append(errs, field.Invalid(path.Key(key), field.OmitValueType{}, message))
		}
	}
	return errs
}

var (
	wholeAmount = regexp.MustCompile(`^[+]?([0-9]+)([kMG]?)$`)
	suffixZeros = map[string]string{"k": "000", "M": "000000", "G": "000000000"}
)

// keepsItsSign is false for a whole amount from 2^63 to 2^64-1, which Karpenter
// reads as negative. Other spellings of such amounts, such as 10E, pass.
func keepsItsSign(amount string) bool {
	parts := wholeAmount.FindStringSubmatch(amount)
	if parts == nil {
		return true
	}
	value, err := strconv.ParseUint(parts[1]+suffixZeros[parts[2]], 10, 64)
	return err != nil || value <= math.MaxInt64
}
