package spec

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"

	metav1validation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/subresource"
)

// validate says why a complete request cannot be made.
func (r Request) validate() error {
	return cmp.Or(
		r.validateSubresource(), r.validateOperation(), r.validateMethod(), r.validateObjects(), r.validatePatch())
}

// subresourceName keeps a name from adding to the path or the query of a request.
var subresourceName = regexp.MustCompile(`^[a-z][a-z0-9-]*$`)

func (r Request) validateSubresource() error {
	name, known := r.Subresource, subresource.Of(r.Subresource)

	switch {
	case name == "":
		return nil
	case !subresourceName.MatchString(name):
		return fmt.Errorf("no subresource can be named %q; write one such as status or scale", name)
	case known.Operation == "":
		return fmt.Errorf("%s is only read, and admission sees no reads; remove the case", name)
	case known.Operation == subresource.Connect:
		return fmt.Errorf("%s is a CONNECT, which has no dry run, so no case can make it; "+
			"list its webhook or policy under outOfScope", name)
	case name == subresource.Status && r.Operation != Update:
		return errors.New("only an UPDATE can write the status; add an old object, or remove subresource")
	case r.OldObject == nil:
		return fmt.Errorf("a request to %s needs the object that it is for; "+
			"add oldObject, or `oldPatch: {}` for the base as it is", name)
	case string(r.Operation) != known.Operation:
		return fmt.Errorf("the operation of a request to %s is %s; remove operation", name, known.Operation)
	case known.HasOwnKind() && r.Object != nil:
		return fmt.Errorf("%s takes the kind %s, and not the object; remove object, and give its fields as patch",
			name, known.Kind)
	case name == subresource.Scale && r.Patch == nil:
		return errors.New("this scale sets nothing; add such as `patch: {spec: {replicas: 4}}`")
	}
	return nil
}

func (r Request) validateOperation() error {
	switch {
	case !slices.Contains([]Operation{Create, Update, Delete}, r.Operation):
		return fmt.Errorf("operation cannot be %q; use CREATE, UPDATE or DELETE", r.Operation)
	case r.Operation == Create && r.OldObject != nil && r.Subresource == "":
		return errors.New("a CREATE has no old object; remove it, or remove operation")
	case r.Operation != Create && r.OldObject == nil:
		return errors.New("an UPDATE or DELETE needs an old object; " +
			"add oldObject, or `oldPatch: {}` for the base as it is")
	case r.Operation == Delete && (r.Object != nil || r.Patch != nil):
		return errors.New("a DELETE has only an old object; remove object and patch")
	case r.Legacy && r.OldObject == nil:
		return errors.New("legacy describes the old object, and there is none; add oldObject or oldPatch")
	}
	return nil
}

func (r Request) validateMethod() error {
	isApply := r.Method == MethodApply

	switch {
	case !slices.Contains([]Method{"", MethodReplace, MethodPatch, MethodApply}, r.Method):
		return fmt.Errorf("method cannot be %q; use replace, patch or apply", r.Method)
	case r.Method != "" && r.Operation != Update && r.OldObject != nil:
		return fmt.Errorf("method says how an UPDATE is sent, and this is a %s; remove method", r.Operation)
	case r.Method != "" && !isApply && r.OldObject == nil:
		return fmt.Errorf("method: %s needs an old object; add oldObject, or `oldPatch: {}` for the base as it is",
			r.Method)
	case r.Manager != "" && !isApply:
		return errors.New("manager is for a server-side apply; add `method: apply`, or remove manager")
	case len(metav1validation.ValidateFieldManager(r.Manager, nil)) > 0:
		return errors.New("a manager has at most 128 bytes, all of printable characters; rename it")
	case isApply && r.Legacy && r.Manager == "":
		return errors.New("a legacy object has no manager that could apply it again; " +
			"name a manager, or use `method: patch`")
	case isApply && r.OldObject == nil && jsonval.HeadOf(r.Object).Name == "":
		return errors.New("an apply needs metadata.name, and cannot generate one; add it, or remove method")
	}
	return nil
}

// validatePatch finds what only a request that was built in Go can get wrong.
func (r Request) validatePatch() error {
	if r.Patch == nil {
		return nil
	}

	switch jsonval.ValueOf(r.Patch).(type) {
	case jsonval.Map, jsonval.List:
	default:
		return errors.New("a patch must be a map (a merge patch) or a list (a JSON Patch); write {} for no change")
	}
	if r.OldObject == nil {
		return errors.New("a patch needs an old object; add one, or give the whole object")
	}
	if r.sendsOwnKind() {
		return nil
	}

	patched, err := jsonval.ApplyPatch(r.OldObject, r.Patch)
	switch {
	case err != nil && r.Method != MethodPatch:
		return fmt.Errorf("the patch does not apply: %w", err)
	case err == nil && !jsonval.Equivalent(asAuthored(patched), asAuthored(r.Object)):
		return errors.New("the object is not what the patch makes of the old one; give only one of the two")
	}
	return nil
}

func (r Request) validateObjects() error {
	isNamed := func(head jsonval.Head) bool { return head.APIVersion != "" && head.Kind != "" && head.Name != "" }
	namespace := func(head jsonval.Head) string { return cmp.Or(head.Namespace, "default") }
	object, old := jsonval.HeadOf(r.Object), jsonval.HeadOf(r.OldObject)
	isSame := object.Name == old.Name && object.Kind == old.Kind && namespace(object) == namespace(old)
	needsNoObject := r.Object == nil && (r.Operation == Delete || r.Patch != nil || r.sendsOwnKind())

	switch {
	case r.OldObject != nil && !isNamed(old):
		return errors.New("the old object needs apiVersion, kind and metadata.name")
	case needsNoObject:
	case object.APIVersion == "" || object.Kind == "":
		return errors.New("the object needs apiVersion and kind")
	case r.Operation == Update && !isSame:
		return errors.New("an UPDATE cannot change the kind, name or namespace; give both objects the same")
	}

	for _, given := range r.Given {
		if !isNamed(jsonval.HeadOf(given)) {
			return errors.New("each given object needs apiVersion, kind and metadata.name")
		}
	}

	return nil
}
