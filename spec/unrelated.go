package spec

import (
	"slices"
	"strings"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/safetext"
	"github.com/unhook/unhook/internal/wording"
)

// unrelatedRejections finds the cases in which a candidate may lack the baseline's rule, and
// reject for another fault of the object. It can only guess, so it never fails a case.
func (s *Suite) unrelatedRejections(results []Result) []Finding {
	if s.BaselineLeftOut {
		return nil
	}

	cases := s.casesByID()
	baseline := s.Targets[0].Name

	var findings []Finding
	for _, result := range results {
		c := cases[result.id()]
		if s.comparesErrorsOf(c) || result.Outcomes[baseline].Verdict != Rejected {
			continue
		}

		for _, target := range s.Targets[1:] {
			own := result.Outcomes[target.Name]
			if own.Verdict != Rejected || len(own.Errors) == 0 {
				continue
			}

			unmatched := lists.Filter(result.Outcomes[baseline].Errors, func(cause Cause) bool {
				return !own.seemsToHave(cause, c.Request.head().Kind)
			})
			if unmatched != nil {
				findings = append(findings, caveat(FindingUnrelated, target.Name, result.Position,
					"it rejects %q for %s, and %s for %s, so it may lack that rule; "+
						"give the case one fault, or list its errors under compare: errors",
					result.Name, own.Errors[0].brief(), baseline, unmatched[0].brief()))
			}
		}
	}
	return findings
}

// comparesErrorsOf reports whether every target is held to errors that tell a case's fault from others.
func (s *Suite) comparesErrorsOf(c Case) bool {
	compares := s.CompareErrors && !s.VerdictsOnly
	return compares && c.Errors != nil && !slices.ContainsFunc(c.Errors, ExpectedError.isVague)
}

// namesOtherFields reports whether two rejections name a field in every cause, and have nothing in common.
func (o Outcome) namesOtherFields(other Outcome) bool {
	namesNone := func(cause Cause) bool { return cause.leaf() == "" }
	nameFields := func(causes []Cause) bool { return len(causes) > 0 && !slices.ContainsFunc(causes, namesNone) }
	isShared := func(cause Cause) bool {
		return o.seemsToHave(cause, "") || slices.ContainsFunc(o.Errors, cause.resembles)
	}

	return nameFields(o.Errors) && nameFields(other.Errors) && !slices.ContainsFunc(other.Errors, isShared)
}

// resembles allows for a webhook that misnames a field, as many do.
func (c Cause) resembles(other Cause) bool {
	return slices.Contains(wording.Words(c.Field), other.leaf()) ||
		slices.Contains(wording.Words(other.Field), c.leaf()) ||
		len(lists.Distinct(wording.SharedWords(c.Message, other.Message))) > 1
}

// isVague reports whether nearly any cause would match, as with {field: spec}.
func (e ExpectedError) isVague() bool { return e.Message == "" && Cause{Field: e.Field}.leaf() == "" }

// brief quotes the start of a cause.
func (c Cause) brief() string {
	const maxBytes = 100
	if c.String() == "" {
		return "no stated reason"
	}
	return "`" + safetext.Cut(c.String(), maxBytes) + "`"
}

// seemsToHave reports whether a rejection of an object of that kind seems to be about the fault of another's cause.
func (o Outcome) seemsToHave(other Cause, kind string) bool {
	return slices.ContainsFunc(o.Errors, func(own Cause) bool {
		bothNameFields := own.leaf() != "" && other.leaf() != ""

		switch {
		case own == other, own.liesIn(other), other.liesIn(own):
			return true
		case bothNameFields && o.Layer == LayerSchema:
			return false // a schema's keyword is about one field, so it cannot be the same rule from the other end
		case own.mentions(other), other.mentions(own):
			return true
		}

		// A rule on the whole spec names no field, so there are only the messages to go by.
		shared := wording.SharedWords(own.Message, other.Message)
		return !bothNameFields && len(without(shared, wording.Words(kind))) > 0
	})
}

// liesIn allows for a webhook's path that starts below the spec, or leaves out an index.
func (c Cause) liesIn(other Cause) bool {
	return other.leaf() != "" && (jsonval.Within(c.Field, other.Field) || c.leaf() == other.leaf())
}

func (c Cause) mentions(other Cause) bool {
	return slices.Contains(wording.Words(c.Message), other.leaf())
}

// leaf returns the last word of the cause's field, or "" if that is no more than a whole spec or status.
func (c Cause) leaf() string {
	words := wording.Words(c.Field)
	if len(words) == 0 || slices.Contains([]string{"spec", "status", "metadata", "nil"}, strings.Join(words, ".")) {
		return ""
	}
	return words[len(words)-1]
}
