package specginkgo

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/onsi/gomega/types"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/source"
	"github.com/unhook/unhook/spec"
)

// BeAccepted matches a request that was accepted.
func BeAccepted() types.GomegaMatcher {
	return matcher{wanted: "be accepted", holds: func(o spec.Outcome) bool { return o.Verdict == spec.Accepted }}
}

// BeRejected matches a request that was rejected. Given errors, it matches
// only if each of them matches a cause, and each cause one of them. An object that the
// server cannot decode is taken for a typo, unless the errors name that; see [spec.Case.HasTypo].
func BeRejected(expected ...spec.ExpectedError) types.GomegaMatcher {
	wanted := "be rejected"
	if len(expected) > 0 {
		wanted = fmt.Sprintf("be rejected with just %v", expected)
	}

	return matcher{wanted: wanted, meant: spec.Case{Errors: expected}, holds: func(o spec.Outcome) bool {
		return o.Verdict == spec.Rejected && (len(expected) == 0 || hasAll(o, expected) && hasOnly(o, expected))
	}}
}

// ContainErrors matches a request that was rejected with these errors, among any others.
func ContainErrors(first spec.ExpectedError, more ...spec.ExpectedError) types.GomegaMatcher {
	expected := append([]spec.ExpectedError{first}, more...)

	return matcher{
		wanted: fmt.Sprintf("be rejected with %v, among any others", expected),
		meant:  spec.Case{Errors: expected},
		holds:  func(o spec.Outcome) bool { return o.Verdict == spec.Rejected && hasAll(o, expected) },
	}
}

func hasAll(o spec.Outcome, expected []spec.ExpectedError) bool {
	isLacking := func(e spec.ExpectedError) bool { return !slices.ContainsFunc(o.Errors, e.Matches) }
	return !slices.ContainsFunc(expected, isLacking)
}

func hasOnly(o spec.Outcome, expected []spec.ExpectedError) bool {
	isSurplus := func(cause spec.Cause) bool {
		return !slices.ContainsFunc(expected, func(e spec.ExpectedError) bool { return e.Matches(cause) })
	}
	return !slices.ContainsFunc(o.Errors, isSurplus)
}

// BeRejectedBy matches a request that was rejected at the layer. Of [Answers], that is the baseline's layer.
func BeRejectedBy(layer spec.Layer) types.GomegaMatcher {
	return matcher{
		wanted: "be rejected by the " + string(layer),
		meant:  spec.Case{Layer: layer},
		holds:  func(o spec.Outcome) bool { return o.Verdict == spec.Rejected && o.Layer == layer },
	}
}

// HaveWarnings matches a request that got one warning for each substring, and no other.
// With no substrings, it matches one that got no warning.
func HaveWarnings(substrings ...string) types.GomegaMatcher {
	isPartOf := func(substring, warning string) bool { return strings.Contains(warning, substring) }

	return matcher{
		wanted: fmt.Sprintf("get just the warnings %q", substrings),
		aspect: spec.KindWarnings,
		holds: func(o spec.Outcome) bool {
			lacking, surplus := lists.Pair(substrings, o.Warnings, isPartOf)
			return len(lacking)+len(surplus) == 0
		},
		detail: func(o spec.Outcome) string { return fmt.Sprintf("gives the warnings %q", o.Warnings) },
	}
}

// HaveStored matches a request whose stored object has the fields, which are YAML or JSON as under a case's
// stored: `{spec: {shelves: 3}}`. A null must be absent. If nothing was stored, it fails even when negated.
func HaveStored(fields string) types.GomegaMatcher {
	want, err := parseFields(fields)

	return matcher{
		wanted: "store " + string(want),
		aspect: spec.KindStored,
		misuse: err,
		holds:  func(o spec.Outcome) bool { return len(jsonval.Lacking(want, o.Stored)) == 0 },
		detail: func(o spec.Outcome) string {
			found := lists.Map(jsonval.Lacking(want, o.Stored), func(change jsonval.Change) string {
				return cmp.Or(string(change.Right), "nothing") + " at " + change.Path
			})
			return "stores " + cmp.Or(strings.Join(found, " and "), "that")
		},
	}
}

func parseFields(fields string) (json.RawMessage, error) {
	documents, err := source.Parse("HaveStored", []byte(fields))
	if err != nil {
		return nil, err
	}

	if len(documents) == 1 {
		want, err := documents[0].JSON()
		if err != nil || len(jsonval.Object(want)) > 0 {
			return want, err
		}
	}
	return nil, errors.New("HaveStored needs one object with a field; write such as {spec: {shelves: 3}}")
}

// HaveParity matches [Answers] in which every target did as the baseline, but for the suite's gaps:
// the same verdict, the same stored object, and as many warnings.
func HaveParity() types.GomegaMatcher { return parityMatcher{} }
