package manifest

import (
	"fmt"
	"slices"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/util/version"

	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/wording"
	"github.com/unhook/unhook/spec"
)

// The kinds that configure admission.
const (
	crdKind                = "CustomResourceDefinition"
	validatingWebhooksKind = "ValidatingWebhookConfiguration"
	mutatingWebhooksKind   = "MutatingWebhookConfiguration"
	validatingPolicyKind   = "ValidatingAdmissionPolicy"
	validatingBindingKind  = "ValidatingAdmissionPolicyBinding"
	mutatingPolicyKind     = "MutatingAdmissionPolicy"
	mutatingBindingKind    = "MutatingAdmissionPolicyBinding"
)

var admissionKinds = []string{
	crdKind, validatingWebhooksKind, mutatingWebhooksKind,
	validatingPolicyKind, validatingBindingKind, mutatingPolicyKind, mutatingBindingKind,
}

// servedVersion is an apiVersion, and the minor releases of Kubernetes that have it.
type servedVersion struct {
	apiVersion string
	// removed is the first release that lacks it again, or zero.
	introduced, removed uint
}

func (v servedVersion) isRemovedIn(minor uint) bool { return v.removed != 0 && minor >= v.removed }

const (
	admissionV1       = admissionv1.GroupName + "/v1"
	admissionV1beta1  = admissionv1.GroupName + "/v1beta1"
	admissionV1alpha1 = admissionv1.GroupName + "/v1alpha1"
)

// versionsOf returns the versions in which unhook reads one of the admissionKinds, the
// newest first. The betas of CRDs and registrations had other fields, and went in 1.22.
func versionsOf(kind string) []servedVersion {
	switch kind {
	case crdKind:
		return []servedVersion{{apiextensionsv1.GroupName + "/v1", 16, 0}}
	case validatingPolicyKind, validatingBindingKind:
		return []servedVersion{{admissionV1, 30, 0}, {admissionV1beta1, 28, 34}, {admissionV1alpha1, 26, 32}}
	case mutatingPolicyKind, mutatingBindingKind:
		return []servedVersion{{admissionV1, 36, 0}, {admissionV1beta1, 34, 40}, {admissionV1alpha1, 32, 38}}
	}
	return []servedVersion{{admissionV1, 16, 0}}
}

// isAdmission reports whether the object configures admission, or is meant to.
func (o Object) isAdmission() bool {
	group := o.GroupKind().Group
	return group == admissionv1.GroupName || group == apiextensionsv1.GroupName ||
		slices.Contains(admissionKinds, o.Kind)
}

// servedVersion returns the version in which an object of the admissionKinds is written, if it exists.
func (o Object) servedVersion() (servedVersion, bool) {
	for _, version := range versionsOf(o.Kind) {
		if version.apiVersion == o.APIVersion {
			return version, true
		}
	}
	return servedVersion{}, false
}

// checkType refuses admission configuration whose kind or apiVersion no Kubernetes serves.
func (o Object) checkType() error {
	if !slices.Contains(admissionKinds, o.Kind) {
		return o.Node.Errorf("%s has no kind %q; %s", o.APIVersion, o.Kind, wording.Suggest(o.Kind, admissionKinds))
	}
	if _, ok := o.servedVersion(); !ok {
		return o.Node.Errorf("a %s cannot have apiVersion %s; write it as %s",
			o.Kind, o.APIVersion, versionsOf(o.Kind)[0].apiVersion)
	}
	return nil
}

// Translations returns a finding for each policy and binding that an engine runs in
// another apiVersion than its own. An engine runs the newest that its release has.
//
// The finding fails if the release has removed the version, since no setting makes a
// cluster take the manifest. It is advice if the version is yet to come, so that one
// suite can be tried on older releases, or if a cluster can still turn it on.
func (b *Bundle) Translations(release *version.Version) []spec.Finding {
	var findings []spec.Finding
	for _, object := range b.Configuration() {
		if finding, ok := translation(object, release.Minor()); ok {
			findings = append(findings, finding)
		}
	}
	return findings
}

func translation(object Object, minor uint) (spec.Finding, bool) {
	available := lists.Filter(versionsOf(object.Kind), func(v servedVersion) bool { return v.introduced <= minor })
	if len(available) == 0 || available[0].apiVersion == object.APIVersion {
		return spec.Finding{}, false
	}

	written, _ := object.servedVersion() // Load has checked it
	status, problem := spec.StatusPass, "serves only with --runtime-config"
	switch {
	case written.isRemovedIn(minor):
		status, problem = spec.StatusFail, "no longer serves"
	case minor < written.introduced:
		problem = "does not serve yet"
	}

	return spec.Finding{
		Kind: spec.FindingTranslated, Status: status, Position: object.Position(), APIVersion: available[0].apiVersion,
		Message: fmt.Sprintf("%s is %s, which Kubernetes 1.%d %s; for that release, write it as %s, as it was tested",
			object, object.APIVersion, minor, problem, available[0].apiVersion),
	}, true
}
