// Package triage turns the many requests that show a fault into one small finding.
package triage

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/hunt/internal/probe"
	"github.com/unhook/unhook/spec/hunt/internal/shape"
)

// Failed is the kind of a symptom in which a target gave no verdict.
const Failed spec.Kind = "error"

// Symptom is one thing that is amiss in a result. A result may have several,
// and each is followed up by itself, so that none hides another.
type Symptom struct {
	Target    string
	Kind      spec.Kind
	Direction spec.Direction
	// Node is the field that the cause names, or the root.
	Node    *shape.Node
	Message string
	// templates are the message with the request's values taken out.
	templates []string
}

func (s Symptom) same(other Symptom) bool {
	return s.Target == other.Target && s.Kind == other.Kind && s.Direction == other.Direction && s.Node == other.Node &&
		slices.ContainsFunc(s.templates, func(template string) bool { return slices.Contains(other.templates, template) })
}

// Witness is an answered request with all that is amiss in it.
type Witness struct {
	probe.Answered
	Symptoms []Symptom
}

func (w Witness) shows(symptom Symptom) bool { return slices.ContainsFunc(w.Symptoms, symptom.same) }

// Judge compares outcomes again, for the same request.
type Judge func(outcomes map[string]spec.Outcome) spec.Result

// Examine finds what is amiss and not excused. targets holds the baseline first.
func Examine(a probe.Answered, targets []string, judge Judge) Witness {
	w := Witness{Answered: a}
	if a.Result.Status.Holds() {
		return w
	}
	add := func(target string, kind spec.Kind, direction spec.Direction, cause spec.Cause) {
		s := Symptom{Target: target, Kind: kind, Direction: direction, Node: a.Kind.Root.Nearest(cause.Field), Message: probe.Words(cause)}
		if s.templates = a.Templates(s.Message); !w.shows(s) {
			w.Symptoms = append(w.Symptoms, s)
		}
	}
	// alone reports whether a cause would be a finding with no other beside it,
	// which it is not if a gap declares it.
	alone := func(side, target string, kind spec.Kind, cause spec.Cause) bool {
		outcome, outcomes := a.Result.Outcomes[side], maps.Clone(a.Result.Outcomes)
		outcome.Errors = []spec.Cause{cause}
		outcomes[side] = outcome
		return amiss(judge(outcomes), target, kind)
	}
	for i, target := range targets {
		if isFinding(a, a.Outcomes[i]) {
			add(target, Failed, "", spec.Cause{Message: a.Outcomes[i].Message})
		}
		for _, cause := range a.Outcomes[i].Errors {
			if cause.Crashed && alone(target, target, spec.KindCrash, cause) {
				add(target, spec.KindCrash, "", cause)
			}
		}
	}
	for _, d := range a.Result.Differences {
		more := d.Target
		if d.Direction == spec.Missing {
			more = targets[0]
		}
		switch before := len(w.Symptoms); {
		case d.Excused():
		case d.Kind == spec.KindStored:
			add(d.Target, d.Kind, d.Direction, spec.Cause{Field: d.Field})
		case d.Kind == spec.KindWarnings:
			for _, warning := range surplus(a, targets[0], d, judge) {
				add(d.Target, d.Kind, d.Direction, spec.Cause{Message: warningFrame.ReplaceAllString(warning, "")})
			}
		case d.Kind == spec.KindVerdict:
			for _, cause := range lists.First(a.Result.Outcomes[more].Errors, mostCauses) {
				if !cause.Crashed && alone(more, d.Target, d.Kind, cause) {
					add(d.Target, d.Kind, d.Direction, cause)
				}
			}
			// A crash speaks for the verdict that it brings about, unless only the crash is declared.
			crashed := slices.ContainsFunc(w.Symptoms, func(s Symptom) bool { return s.Target == more && s.Kind == spec.KindCrash })
			if len(w.Symptoms) == before && !crashed {
				add(d.Target, d.Kind, d.Direction, spec.Cause{Field: d.Field})
			}
		}
	}
	return w
}

// mostCauses bounds the work on a long list in which every item is refused.
const mostCauses = 32

var warningFrame = regexp.MustCompile(`^Validation failed for ValidatingAdmissionPolicy '[^']*' with binding '[^']*': `)

func amiss(result spec.Result, target string, kind spec.Kind) bool {
	if kind == spec.KindCrash {
		return slices.ContainsFunc(result.Failures, func(f spec.Failure) bool { return f.Target == target && f.Kind == kind && !f.Excused() })
	}
	return slices.ContainsFunc(result.Differences, func(d spec.Difference) bool { return d.Target == target && d.Kind == kind && !d.Excused() })
}

// isFinding tells a target's failure from a request that cannot be made.
func isFinding(a probe.Answered, outcome spec.Outcome) bool {
	othersAnswer := slices.ContainsFunc(a.Outcomes, func(o spec.Outcome) bool { return o.Verdict != spec.Errored })
	switch outcome.Fault {
	case spec.FaultWebhook:
		return true
	case spec.FaultServer:
		return othersAnswer
	case spec.FaultCase:
		// With nothing to store first, it is the target that lacks the kind or the version.
		return othersAnswer && a.Old == nil && len(a.Given) == 0
	}
	return false
}

// surplus returns the undeclared warnings of the side that has more, less those that the other gives too.
func surplus(a probe.Answered, baseline string, d spec.Difference, judge Judge) []string {
	more, fewer := d.Target, baseline
	if d.Direction == spec.Missing {
		more, fewer = fewer, more
	}
	all := a.Result.Outcomes[more].Warnings
	lone := slices.DeleteFunc(slices.Clone(all), func(warning string) bool {
		outcomes := maps.Clone(a.Result.Outcomes)
		loud, quiet := outcomes[more], outcomes[fewer]
		shared := slices.ContainsFunc(quiet.Warnings, func(other string) bool { return strings.Contains(warning, other) || strings.Contains(other, warning) })
		loud.Warnings, quiet.Warnings = []string{warning}, nil
		outcomes[more], outcomes[fewer] = loud, quiet
		return shared || !amiss(judge(outcomes), d.Target, spec.KindWarnings)
	})
	if len(lone) == 0 {
		return all
	}
	return lone
}

var hugeNumber = regexp.MustCompile(`\d{7,}`)

// trait names what is extreme about the values at a node. One message can come
// of several faults: a pattern may lack an anchor, and also let a number overflow.
func trait(p probe.Probe, node *shape.Node) string {
	const longText, longList = 60, 16
	var long, huge, empty bool
	p.Kind.Root.Walk(p.Subject(), nil, func(n *shape.Node, _ jsonval.Path, value jsonval.Value) {
		if n != node || n.Parent == nil {
			return
		}
		jsonval.Walk(value, func(key string, value jsonval.Value) {
			text, isText := value.(string)
			number, _ := value.(json.Number)
			items, _ := value.(jsonval.List)
			long = long || len(key) > longText || len(text) > longText || len(items) > longList
			huge = huge || hugeNumber.MatchString(text) || hugeNumber.MatchString(number.String())
			empty = empty || (isText && text == "")
		})
	})
	switch {
	case long:
		return "a long value"
	case huge:
		return "a huge number"
	case empty:
		return "an empty string"
	}
	return ""
}

// Describe says what is amiss, in a sentence with no full stop.
func (s Symptom) Describe(baseline string) string {
	var what string
	switch missing := s.Direction == spec.Missing; {
	case s.Kind == Failed:
		what = s.Target + " gives no answer"
	case s.Kind == spec.KindCrash:
		what = "an expression crashes in " + s.Target
	case s.Kind == spec.KindStored:
		return fmt.Sprintf("%s stores %s otherwise than %s", s.Target, s.Node.Path, baseline)
	case s.Kind == spec.KindWarnings && missing:
		what = s.Target + " lacks a warning"
	case s.Kind == spec.KindWarnings:
		what = s.Target + " adds a warning"
	case missing:
		what = s.Target + " accepts what " + baseline + " rejects"
	default:
		what = s.Target + " rejects what " + baseline + " accepts"
	}
	if s.Node.Path != "" {
		what += " at " + s.Node.Path
	}
	return what
}
