package describe

import (
	"fmt"
	"maps"
	"strings"

	"github.com/unhook/unhook/internal/document"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/spec"
)

// Source describes the run's account of the webhook's source. It is empty if that was not read.
func (r Run) Source() document.Source {
	account := r.Account
	if len(account.Rejections)+len(account.Defaults) == 0 {
		return document.Source{}
	}

	counts := []string{r.rejectionCount()}
	legend := maps.Clone(meanings)
	if len(r.Targets) == 1 {
		legend[string(spec.RejectionMatched)] = "It alone refused a request. No candidate was asked."
		counts = append(counts, "With one target nothing was compared: "+
			"matched means only that the rejection alone refused a request.")
	}

	return document.Source{
		Counts: counts,
		Legend: legend,
		Files:  account.Sources,
		Lists: []document.MarkList{
			{Title: "Rejections", Name: "rejections", Marks: lists.Map(account.Rejections, rejectionMark)},
			{
				Title: "Defaults that were not compared", Name: "defaults", Minor: true,
				Marks: lists.Map(account.Defaults, defaultMark),
			},
		},
	}
}

const notCompared = "not compared"

var meanings = map[string]string{
	string(spec.RejectionMatched):   "It alone refused a request, and so did every candidate.",
	string(spec.RejectionLost):      "It refused a request that a candidate accepts.",
	string(spec.RejectionGap):       "It is lost, and a gap excuses that.",
	string(spec.RejectionMasked):    "It ran, but no request shows it alone, so nothing is known.",
	string(spec.RejectionUnreached): "No request ran it.",
	string(spec.RejectionWaived):    "A waiver says why no request can show it.",
	notCompared:                     "A branch of mutating code that no accepted request took.",
}

// rejectionCount returns such as "webhook: 41 of 178 rejections matched, 12 lost, 125 unreached".
func (r Run) rejectionCount() string {
	line := fmt.Sprintf("%s: %d of %d rejections matched",
		r.baseline(), r.Account.Count(spec.RejectionMatched), len(r.Account.Rejections))

	for _, status := range []spec.RejectionStatus{
		spec.RejectionLost, spec.RejectionGap, spec.RejectionMasked, spec.RejectionUnreached, spec.RejectionWaived,
	} {
		if count := r.Account.Count(status); count > 0 {
			line += fmt.Sprintf(", %d %s", count, status)
		}
	}
	return line
}

var toneOfRejection = map[spec.RejectionStatus]document.Tone{
	spec.RejectionMatched:   document.Good,
	spec.RejectionLost:      document.Bad,
	spec.RejectionGap:       document.Caution,
	spec.RejectionMasked:    document.Unclear,
	spec.RejectionUnreached: document.Unseen,
}

func rejectionMark(rejection spec.Rejection) document.Mark {
	return document.Mark{
		Position: rejection.Position,
		Label:    string(rejection.Status),
		Tone:     toneOfRejection[rejection.Status],
		Function: rejection.Function,
		Text:     rejection.Message,
		Evidence: evidenceOf(rejection),
		Reason:   oneLine(rejection.Reason),
		Settled:  rejection.Status.Accounted(),
	}
}

func evidenceOf(rejection spec.Rejection) document.Link {
	return document.Link{Title: rejection.Case, Position: rejection.CaseAt}
}

// waiverTable lists the rejections that are waived.
func (r Run) waiverTable() document.Table {
	table := document.Table{Title: "Waivers", Header: []string{"rejection", "message", "reason"}}
	for _, rejection := range r.Account.Rejections {
		if rejection.Status == spec.RejectionWaived {
			row := document.Cells(rejection.Position.String(), rejection.Message, oneLine(rejection.Reason))
			table.Rows = append(table.Rows, row)
		}
	}
	return table
}

func defaultMark(branch spec.Branch) document.Mark {
	return document.Mark{
		Position: branch.Position,
		Label:    notCompared,
		Tone:     document.Unseen,
		Function: branch.Function,
		Text:     oneLine(branch.Condition),
	}
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }
