package audit

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/unhook/unhook/internal/casefile"
	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/parallel"
	"github.com/unhook/unhook/spec"
)

// judged is what the trials of some objects showed.
type judged struct {
	results []spec.Result
	// asked has the case behind each result.
	asked   []*spec.Case
	changes []spec.Finding
	failed  []casefile.Case
}

// judgeBatch judges the waiting objects side by side, and keeps what they show in the order of the input.
func (a *auditor) judgeBatch(ctx context.Context) {
	all := make([]judged, len(a.batch))
	parallel.Each(len(a.batch), func(i int) { all[i] = a.judge(ctx, a.batch[i]) })

	for _, each := range all {
		a.keep(each)
	}
	a.batch = nil
}

func (a *auditor) judge(ctx context.Context, o object) judged {
	name := o.String()
	if o.Name == "" {
		name += o.GenerateName
	}

	var j judged
	var changes []string

	for _, t := range trials(o.JSON, o.hasStatus) {
		c := spec.Case{Position: o.at, Name: name + ": " + t.name, Request: t.request, Purpose: t.purpose}
		result := a.session.Try(ctx, c)

		// The server drops unknown fields as it reads a stored object, so no client sends them back.
		// No case file can say that, so such a request is not kept as a case.
		dropsFields := t.request.Legacy && undecodable(result)
		if dropsFields {
			c.Request.FieldValidation = "Ignore"
			result = a.session.Try(ctx, c)
		}
		j.results, j.asked = append(j.results, result), append(j.asked, &c)

		if t.showsChanges {
			changes = append(changes, a.changesTo(name, t.request, result, o.hasStatus)...)
		}
		if a.options.KeepFailed && result.Status == spec.StatusFail && !dropsFields {
			j.failed = append(j.failed, casefile.Case{
				Name: c.Name, Note: "Found by unhook audit.", Request: c.Request,
				Outcome: result.Outcomes[a.suite.Targets[0].Name],
			})
		}
	}

	j.changes = lists.Map(lists.Distinct(changes), func(message string) spec.Finding {
		return spec.Finding{Kind: FindingChanged, Position: o.at, Status: spec.StatusPass, Message: message}
	})
	return j
}

func undecodable(result spec.Result) bool {
	for _, outcome := range result.Outcomes {
		if outcome.Layer == spec.LayerDecode {
			return true
		}
	}
	return false
}

// changesTo says what the targets would do to an object, naming together those that do the same.
func (a *auditor) changesTo(name string, request spec.Request, result spec.Result, hasStatus bool) []string {
	var changes []string
	makers := map[string][]string{}

	for _, target := range a.suite.Targets {
		change := describe(request.Object, result.Outcomes[target.Name].Stored, hasStatus)
		if change != "" {
			changes = append(changes, change)
			makers[change] = append(makers[change], target.Name)
		}
	}

	return lists.Map(lists.Distinct(changes), func(change string) string {
		return fmt.Sprintf("%s would change %s: %s", strings.Join(makers[change], " and "), name, change)
	})
}

// describe says how a stored object differs from what was sent, such as "set spec.size to 3".
func describe(sent, stored []byte, hasStatus bool) string {
	if stored == nil {
		return ""
	}

	var parts []string
	for _, change := range jsonval.Diff(sent, stored, sent) {
		switch {
		case isServersOwn(change, hasStatus):
		case change.Right == nil:
			parts = append(parts, "drop "+change.Path)
		default:
			parts = append(parts, fmt.Sprintf("set %s to %.200s", change.Path, change.Right))
		}
	}

	return strings.Join(parts, ", ")
}

// serverFields are the server's to set or to hide, whatever the target.
var serverFields = append([]string{"name", "namespace"}, jsonval.GeneratedMetadata...)

// isServersOwn reports whether any server would make the change, with no rule at all.
func isServersOwn(change jsonval.Change, hasStatus bool) bool {
	if !jsonval.Within(change.Path, "metadata") {
		return hasStatus && jsonval.Within(change.Path, "status")
	}

	dropsEmpty := change.Right == nil && slices.Contains([]string{"null", "{}", "[]"}, string(change.Left))
	return dropsEmpty || slices.Contains(serverFields, strings.TrimPrefix(change.Path, "metadata."))
}
