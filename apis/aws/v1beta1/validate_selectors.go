package v1beta1

import (
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"
)

const (
	noTermsMessage     = "add at least one term"
	emptyFieldsMessage = "every term has an empty field; remove the empty fields"
	unselectiveMessage = "a term selects nothing; give it an id, a name or tags"
	emptyTagMessage    = "a tag needs a key and a value; use * to match any value"
	subnetMixMessage   = "id cannot be combined with tags; put them in separate terms"
	groupMixMessage    = "id, name and tags cannot be combined; put them in separate terms"
	amiMixMessage      = "id cannot be combined with name, owner or tags; put them in separate terms"
)

// A field of a term is absent, empty or set. Within a term, empty counts as
// absent. But Karpenter's CRD refuses a list in which every term has an empty
// field beside an id, or in security groups beside a name, and so do these rules.

func isSet(text *string) bool   { return text != nil && *text != "" }
func isEmpty(text *string) bool { return text != nil && *text == "" }

func (t SelectorTags) isSet() bool   { return len(t) > 0 }
func (t SelectorTags) isEmpty() bool { return t != nil && len(t) == 0 }

func (t SelectorTags) validate(term *field.Path) field.ErrorList {
	var errs field.ErrorList
	for _, key := range slices.Sorted(maps.Keys(t)) {
		if key == "" || t[key] == "" {
			errs = append(errs, field.Invalid(term.Child("tags"), key+"="+t[key], emptyTagMessage))
		}
	}
	return errs
}

func every[T any](terms []T, holds func(T) bool) bool {
	return !slices.ContainsFunc(terms, func(term T) bool { return !holds(term) })
}

func validateSubnetTerms(path *field.Path, terms []SubnetSelectorTerm) field.ErrorList {
	if len(terms) == 0 {
		return field.ErrorList{field.Required(path, noTermsMessage)}
	}

	var errs field.ErrorList
	for i, term := range terms {
		at := path.Index(i)
		switch {
		case term.ID == "" && !term.Tags.isSet():
			errs = append(errs, field.Required(at, "a term selects nothing; give it an id or tags"))
		case term.ID != "" && term.Tags.isSet():
			errs = append(errs, field.Invalid(at, omitted, subnetMixMessage))
		}
		errs = append(errs, term.Tags.validate(at)...)
	}

	if every(terms, func(t SubnetSelectorTerm) bool { return t.ID != "" && t.Tags.isEmpty() }) {
		errs = append(errs, field.Invalid(path, omitted, emptyFieldsMessage))
	}

	return errs
}

func validateSecurityGroupTerms(path *field.Path, terms []SecurityGroupSelectorTerm) field.ErrorList {
	if len(terms) == 0 {
		return field.ErrorList{field.Required(path, noTermsMessage)}
	}

	var errs field.ErrorList
	for i, term := range terms {
		at := path.Index(i)
		id, name, tags := term.ID != "", isSet(term.Name), term.Tags.isSet()
		switch {
		case !id && !name && !tags:
			errs = append(errs, field.Required(at, unselectiveMessage))
		case id && name, id && tags, name && tags:
			errs = append(errs, field.Invalid(at, omitted, groupMixMessage))
		}
		errs = append(errs, term.Tags.validate(at)...)
	}

	hasEmpty := func(t SecurityGroupSelectorTerm) bool { return isEmpty(t.Name) || t.Tags.isEmpty() }
	if every(terms, func(t SecurityGroupSelectorTerm) bool { return t.ID != "" && hasEmpty(t) }) ||
		every(terms, func(t SecurityGroupSelectorTerm) bool { return t.Name != nil && hasEmpty(t) }) {
		errs = append(errs, field.Invalid(path, omitted, emptyFieldsMessage))
	}

	return errs
}

func validateAMITerms(path *field.Path, terms []AMISelectorTerm) field.ErrorList {
	if terms == nil {
		return nil
	}
	if len(terms) == 0 {
		return field.ErrorList{field.Invalid(path, omitted, "must not be empty; add a term or leave the list out")}
	}

	var errs field.ErrorList
	for i, term := range terms {
		at := path.Index(i)
		searches := isSet(term.Name) || term.Tags.isSet()
		switch {
		case term.ID == "" && !searches:
			errs = append(errs, field.Required(at, unselectiveMessage))
		case term.ID != "" && (searches || isSet(term.Owner)):
			errs = append(errs, field.Invalid(at, omitted, amiMixMessage))
		}
		errs = append(errs, term.Tags.validate(at)...)
	}

	hasEmpty := func(t AMISelectorTerm) bool { return isEmpty(t.Name) || isEmpty(t.Owner) || t.Tags.isEmpty() }
	if every(terms, func(t AMISelectorTerm) bool { return t.ID != "" && hasEmpty(t) }) {
		errs = append(errs, field.Invalid(path, omitted, emptyFieldsMessage))
	}

	return errs
}
