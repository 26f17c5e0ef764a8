package spec

import (
	"fmt"
	"slices"
	"strings"

	"github.com/unhook/unhook/internal/format"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/wording"
)

// Labelled returns the suite with only the cases that have any of the labels, in
// whatever letter case, as in Ginkgo. It is an error if no case has one of them.
func (s *Suite) Labelled(labels ...string) (*Suite, error) {
	var known []string
	for _, c := range s.Cases {
		known = append(known, c.Labels...)
	}

	for _, label := range labels {
		switch {
		case known == nil:
			return nil, fmt.Errorf("no case has the label %q, or any other; give some cases labels", label)
		case !hasLabel(known, label):
			return nil, fmt.Errorf("no case has the label %q; %s", label, wording.Suggest(label, lists.Distinct(known)))
		}
	}

	return s.Filter(func(c Case) bool {
		return slices.ContainsFunc(labels, func(label string) bool { return hasLabel(c.Labels, label) })
	}), nil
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
