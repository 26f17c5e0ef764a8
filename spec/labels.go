package spec

import (
	"fmt"
	"slices"
	"strings"

	"github.com/unhook/unhook/internal/format"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/wording"
)

// Labelled returns the suite with only the cases that have any of the labels, in whatever letter
// case, as in Ginkgo. A label after a "!" leaves its cases out: of those, or else of all.
// It is an error if no case has one of the labels, or if none is left.
func (s *Suite) Labelled(labels ...string) (*Suite, error) {
	var known, wanted, unwanted []string
	for _, c := range s.Cases {
		known = append(known, c.Labels...)
	}

	for _, written := range labels {
		label, isNegated := strings.CutPrefix(strings.TrimSpace(written), "!")

		switch {
		case known == nil:
			return nil, fmt.Errorf("no case has the label %q, or any other; give some cases labels", label)
		case !hasLabel(known, label):
			return nil, fmt.Errorf("no case has the label %q; %s", label, wording.Suggest(label, lists.Distinct(known)))
		case isNegated:
			unwanted = append(unwanted, label)
		default:
			wanted = append(wanted, label)
		}
	}

	onlyLeavesOut := wanted == nil && unwanted != nil
	chosen := s.Filter(func(c Case) bool { return (onlyLeavesOut || c.hasAny(wanted)) && !c.hasAny(unwanted) })
	if len(chosen.Cases) == 0 && unwanted != nil {
		return nil, fmt.Errorf("no case is left without the label %s; leave out fewer", strings.Join(unwanted, " or "))
	}
	return chosen, nil
}

func (c Case) hasAny(labels []string) bool {
	return slices.ContainsFunc(labels, func(label string) bool { return hasLabel(c.Labels, label) })
}

func hasLabel(labels []string, wanted string) bool {
	return slices.ContainsFunc(labels, func(label string) bool {
		return strings.EqualFold(strings.TrimSpace(label), strings.TrimSpace(wanted))
	})
}

// labels refuses what Ginkgo would, since that ends its whole suite.
func (l *loader) labels(written format.Case) []string {
	const operators = "&|!,()/"

	for _, label := range written.Labels {
		name := strings.TrimSpace(label)
		if name == "" || strings.ContainsAny(name, operators) || name[0] == ':' || name[len(name)-1] == ':' {
			l.note(written.At.Get("labels").Errorf(
				"no filter could name the label %q; write a word with none of %s", label, operators))
		}
	}
	return written.Labels
}
