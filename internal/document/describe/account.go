package describe

import (
	"cmp"
	"fmt"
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
	if len(r.Targets) == 1 {
		counts = append(counts, "With one target nothing was compared: "+
			"matched means only that the rejection alone refused a request.")
	}

	return document.Source{
		Counts: counts,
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
	spec.RejectionMasked:    document.Caution,
	spec.RejectionUnreached: document.Caution,
}

func rejectionMark(rejection spec.Rejection) document.Mark {
	return document.Mark{
		Position: rejection.Position,
		Label:    string(rejection.Status),
		Tone:     toneOfRejection[rejection.Status],
		Function: rejection.Function,
		Text:     rejection.Message,
		Evidence: document.Link{Title: cmp.Or(rejection.Case, rejection.CaseAt.String()), Position: rejection.CaseAt},
		Reason:   oneLine(rejection.Reason),
		Settled:  rejection.Status.Accounted(),
	}
}

func defaultMark(branch spec.Branch) document.Mark {
	return document.Mark{
		Position: branch.Position,
		Label:    "not compared",
		Tone:     document.Caution,
		Function: branch.Function,
		Text:     oneLine(branch.Condition),
	}
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }
