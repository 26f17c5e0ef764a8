package rules

import (
	"bytes"
	"slices"
	"strings"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/manifest"
	"github.com/unhook/unhook/spec/cover/internal/screen"
)

// SameAs reports whether two targets have the group from one place in one file.
func (g *Group) SameAs(other *Group) bool {
	return g.isCEL == other.isCEL &&
		g.Manifest.Position() == other.Manifest.Position() &&
		bytes.Equal(g.Manifest.JSON, other.Manifest.JSON)
}

// Weakened returns the group's manifest with the changes, whose rules must not overlap.
func (g *Group) Weakened(changes []*Change) manifest.Object {
	return g.manifestOf(g.apply(changes))
}

// WeakenedFor is as [Group.Weakened], and leaves out the expressions that can have no part in
// the outcome of the given cases. Compiling expressions is most of the time that a start takes.
func (g *Group) WeakenedFor(changes []*Change, cases []*screen.CaseInput) manifest.Object {
	object := g.apply(changes)

	// Going backward meets a variable after all that read it, and keeps the indexes of earlier entries valid.
	isRead := map[*Rule]bool{}
	for _, rule := range slices.Backward(g.Rules) {
		if !isRead[rule] && rule.canBeLeftOut(changes, cases) {
			object = jsonval.Remove(object, rule.at)
			continue
		}

		for _, variable := range rule.reads {
			isRead[variable] = true
		}
	}

	// A server takes no policy without a validation.
	validations := jsonval.Keys("spec", "validations")
	if left, isList := jsonval.Get(object, validations).(jsonval.List); isList && len(left) == 0 {
		object = jsonval.Set(object, validations, jsonval.List{jsonval.Map{"expression": "true"}})
	}

	return g.manifestOf(object)
}

func (r *Rule) canBeLeftOut(changes []*Change, cases []*screen.CaseInput) bool {
	if r.noEffect == nil {
		return false
	}

	pointer := r.at.Pointer()
	altersIt := func(change *Change) bool { return slices.Contains(change.Rule.alters, pointer) }
	needsIt := func(in *screen.CaseInput) bool { return in.Unseen || !r.noEffect(in) }

	return !slices.ContainsFunc(changes, altersIt) && !slices.ContainsFunc(cases, needsIt)
}

func (g *Group) apply(changes []*Change) jsonval.Map {
	object := jsonval.Object(g.Manifest.JSON)
	for _, change := range changes {
		object = change.apply(object)
	}
	return object
}

func (g *Group) manifestOf(object jsonval.Map) manifest.Object {
	edited := g.Manifest
	edited.JSON = jsonval.Encode(object)
	return edited
}

// keepMessage writes out the message of a rule whose expression is changed. The default
// message quotes the expression, so a case that checks it would notice any change at all.
func keepMessage(object jsonval.Map, entry jsonval.Path, message string) jsonval.Map {
	if strings.ContainsAny(message, "\r\n") {
		message = oneLine(message) // a server takes no message with a line break
	}
	return jsonval.Set(object, entry.Key("message"), message)
}
