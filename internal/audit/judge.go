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
	lines := make([]line, len(a.batch))
	parallel.Each(len(a.batch), func(i int) { all[i], lines[i] = a.judge(ctx, a.batch[i]) })

	for i, each := range all {
		a.keep(each)
		a.lines[a.batch[i].index] = lines[i]
	}
	a.batch = nil
}

func (a *auditor) judge(ctx context.Context, o object) (judged, line) {
	name, at := o.line.name, o.line.at

	var j judged
	var changes, changedFields, tried []string

	for _, t := range trials(o.raw, o.hasStatus) {
		c := spec.Case{Position: at, Name: name + ": " + t.name, Request: t.request, Purpose: t.purpose}
		result := a.session.Try(ctx, c)

		// The server drops unknown fields as it reads a stored object, so no client sends them back.
		// No case file can say that, so such a request is not kept as a case.
		dropsFields := t.request.Legacy && undecodable(result)
		if dropsFields {
			c.Request.FieldValidation = "Ignore"
			result = a.session.Try(ctx, c)
		}
		j.results, j.asked = append(j.results, result), append(j.asked, &c)
		tried = append(tried, t.name+statusNote(result.Status))

		if t.showsChanges {
			sentences, fields := a.changesTo(name, t.request, result, o.hasStatus)
			changes, changedFields = append(changes, sentences...), append(changedFields, fields...)
		}
		if a.options.KeepFailed && result.Status == spec.StatusFail && !dropsFields {
			j.failed = append(j.failed, casefile.Case{
				Name: c.Name, Note: "Found by unhook audit.", Request: c.Request,
				Outcome: result.Outcomes[a.suite.Targets[0].Name],
				Peers:   casefile.PeersOf(a.suite, c, result.Outcomes, a.session.Targets()),
			})
		}
	}

	j.changes = lists.Map(lists.Distinct(changes), func(message string) spec.Finding {
		return spec.Finding{Kind: FindingChanged, Position: at, Status: spec.StatusPass, Message: message}
	})

	status := (&spec.Report{Cases: j.results}).Status()
	return j, o.line.judged(status, tried, lists.Distinct(changedFields))
}

func undecodable(result spec.Result) bool {
	for _, outcome := range result.Outcomes {
		if outcome.Layer == spec.LayerDecode {
			return true
		}
	}
	return false
}

// changesTo says what the targets would do to an object, naming together those that do the same, and at which fields.
func (a *auditor) changesTo(
	name string, request spec.Request, result spec.Result, hasStatus bool,
) (sentences, fields []string) {
	var descriptions []string
	makers := map[string][]string{}

	for _, target := range a.suite.Targets {
		changes := changesIn(request.Object, result.Outcomes[target.Name].Stored, hasStatus)
		if len(changes) == 0 {
			continue
		}

		description := strings.Join(lists.Map(changes, inWords), ", ")
		descriptions = append(descriptions, description)
		makers[description] = append(makers[description], target.Name)
		fields = append(fields, lists.Map(changes, func(change jsonval.Change) string { return change.Path })...)
	}

	return lists.Map(lists.Distinct(descriptions), func(description string) string {
		return fmt.Sprintf("%s would change %s: %s", strings.Join(makers[description], " and "), name, description)
	}), fields
}

// changesIn returns how a stored object differs from what was sent.
func changesIn(sent, stored []byte, hasStatus bool) []jsonval.Change {
	if stored == nil {
		return nil
	}
	return lists.Filter(jsonval.Diff(sent, stored, sent), func(change jsonval.Change) bool {
		return !isServersOwn(change, hasStatus)
	})
}

// inWords returns such as "set spec.size to 3".
func inWords(change jsonval.Change) string {
	if change.Right == nil {
		return "drop " + change.Path
	}
	return fmt.Sprintf("set %s to %.200s", change.Path, change.Right)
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
