package v1beta1

import (
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/unhook/unhook/apis/internal/rules"
)

const clusterTagPrefix = "kubernetes.io/cluster"

var karpenterTags = []string{
	"karpenter.sh/nodepool", "karpenter.sh/nodeclaim", "karpenter.sh/managed-by", "karpenter.k8s.aws/ec2nodeclass",
}

const (
	noSpecMessage        = "add a spec with an AMI family, subnets, security groups, and a role or an instance profile"
	customFamilyMessage  = "the Custom family has no default image; add a term that selects one"
	roleChangeMessage    = "cannot be changed, added or removed; create another EC2NodeClass instead"
	clusterTagMessage    = "keys that begin with " + clusterTagPrefix + " are reserved; remove them"
	deviceNameMessage    = "give each mapping a deviceName, such as /dev/xvda"
	rootVolumeMessage    = "only one mapping may be the root volume; unset rootVolume on the others"
	bareUnitMessage      = "a volumeSize needs a number before its unit, such as 1Ti"
	karpenterTagsMessage = "Karpenter sets karpenter.sh/nodepool, karpenter.sh/nodeclaim, karpenter.sh/managed-by " +
		"and karpenter.k8s.aws/ec2nodeclass itself; remove them"
)

// omitted keeps a whole list or object out of an error's text.
var omitted = field.OmitValueType{}

// ValidateEC2NodeClass returns what is wrong with an EC2NodeClass, given as JSON
// that the schema has accepted. oldRaw is the stored object, or empty on a create.
// What an update leaves unchanged is not judged.
func ValidateEC2NodeClass(raw, oldRaw []byte) field.ErrorList {
	// The status is left undecoded: no rule reads it, so it must not fail a request.
	type withSpec struct {
		Spec *EC2NodeClassSpec `json:"spec"`
	}

	var class, old withSpec
	root, errs := rules.Decode(raw, oldRaw, &class)
	if len(errs) > 0 {
		return errs
	}

	errs = rules.Name(root)
	at := root.Child("spec")
	if at.Unchanged() {
		return errs
	}
	if class.Spec == nil {
		return append(errs, field.Required(at.Path(), noSpecMessage))
	}

	if !root.IsCreate() {
		// Faults of the stored object are not this request's; what can be read of it is used.
		_, _ = rules.Decode(oldRaw, nil, &old)
	}

	return slices.Concat(errs, class.Spec.validate(at), class.Spec.validateUpdate(at.Path(), old.Spec))
}

func (s *EC2NodeClassSpec) validate(at rules.Change) field.ErrorList {
	var errs field.ErrorList
	if s.AMIFamily == "Custom" && len(s.AMISelectorTerms) == 0 {
		errs = append(errs, field.Required(at.Path().Child("amiSelectorTerms"), customFamilyMessage))
	}
	if (s.Role == nil) == (s.InstanceProfile == nil) {
		errs = append(errs, field.Invalid(at.Path(), omitted, "set exactly one of role and instanceProfile"))
	}

	return slices.Concat(errs,
		ifChanged(at.Child("role"), s.Role, validateIdentity),
		ifChanged(at.Child("instanceProfile"), s.InstanceProfile, validateIdentity),
		ifChanged(at.Child("amiSelectorTerms"), s.AMISelectorTerms, validateAMITerms),
		ifChanged(at.Child("subnetSelectorTerms"), s.SubnetSelectorTerms, validateSubnetTerms),
		ifChanged(at.Child("securityGroupSelectorTerms"), s.SecurityGroupSelectorTerms, validateSecurityGroupTerms),
		ifChanged(at.Child("tags"), s.Tags, validateTags),
		ifChanged(at.Child("blockDeviceMappings"), s.BlockDeviceMappings, validateMappings),
	)
}

func ifChanged[T any](at rules.Change, value T, validate func(*field.Path, T) field.ErrorList) field.ErrorList {
	return at.Ratchet(validate(at.Path(), value))
}

// validateUpdate holds the role fixed. Since exactly one of role and
// instanceProfile is set, that also rules out a switch between the two.
func (s *EC2NodeClassSpec) validateUpdate(path *field.Path, old *EC2NodeClassSpec) field.ErrorList {
	if old == nil || ptr.Deref(s.Role, "") == ptr.Deref(old.Role, "") {
		return nil
	}
	return field.ErrorList{field.Forbidden(path.Child("role"), roleChangeMessage)}
}

func validateIdentity(path *field.Path, name *string) field.ErrorList {
	if name != nil && *name == "" {
		return field.ErrorList{field.Invalid(path, "", "must not be empty; give a name or leave the field out")}
	}
	return nil
}

func validateTags(path *field.Path, tags map[string]string) field.ErrorList {
	var errs field.ErrorList
	for _, key := range slices.Sorted(maps.Keys(tags)) {
		switch {
		case key == "":
			errs = append(errs, field.Invalid(path, key, "a key must not be empty; name the tag or remove it"))
		case slices.Contains(karpenterTags, key):
			errs = append(errs, field.Forbidden(path.Key(key), karpenterTagsMessage))
		case strings.HasPrefix(key, clusterTagPrefix):
			errs = append(errs, field.Forbidden(path.Key(key), clusterTagMessage))
		}
	}

	return errs
}

func validateMappings(path *field.Path, mappings []BlockDeviceMapping) field.ErrorList {
	var errs field.ErrorList
	roots := 0
	for i, mapping := range mappings {
		if mapping.RootVolume {
			roots++
		}
		if mapping.DeviceName == nil {
			errs = append(errs, field.Required(path.Index(i).Child("deviceName"), deviceNameMessage))
		}
		errs = append(errs, validateVolume(path.Index(i).Child("ebs"), mapping.EBS)...)
	}
	if roots > 1 {
		errs = append(errs, field.Invalid(path, omitted, rootVolumeMessage))
	}

	return errs
}

func validateVolume(path *field.Path, volume *BlockDevice) field.ErrorList {
	switch {
	case volume == nil:
		return field.ErrorList{field.Required(path, "give each mapping an ebs volume")}
	case volume.VolumeSize == nil && volume.SnapshotID == nil:
		return field.ErrorList{field.Required(path, "give each volume a volumeSize or a snapshotID")}
	case volume.VolumeSize != nil && !strings.ContainsAny(*volume.VolumeSize, "0123456789"):
		// The schema bounds every size that has a number, but lets a bare unit through.
		return field.ErrorList{field.Invalid(path.Child("volumeSize"), *volume.VolumeSize, bareUnitMessage)}
	}

	return nil
}
