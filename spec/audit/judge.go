package audit

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/manifest"
	"github.com/unhook/unhook/spec"
)

// judged is what the trials of one object showed.
type judged struct {
	results []spec.Result
	changes []spec.Finding
	failed  []Failed
}

func (a *auditor) judge(ctx context.Context, object manifest.Object, at spec.Position, showsStatus bool) (j judged) {
	statusSubresource := a.kinds.hasStatus(schema.FromAPIVersionAndKind(object.APIVersion, object.Kind), showsStatus)
	name := object.String()
	if object.Name == "" {
		name += object.GenerateName
	}
	for _, t := range trials(object.JSON, statusSubresource) {
		c := spec.Case{Position: at, Name: name + ": " + t.name, Request: t.request}
		result := a.session.Try(ctx, c)
		if t.request.Legacy && undecodable(result) {
			// The server drops unknown fields as it reads a stored object, so no client sends them back.
			c.Request.FieldValidation = "Ignore"
			result = a.session.Try(ctx, c)
		}
		a.failRefusals(&result, t.refusal)
		if t.showsChanges {
			for _, message := range a.changes(name, t.request, result, statusSubresource) {
				if finding := (spec.Finding{Kind: FindingChanged, Position: at, Status: spec.StatusPass, Message: message}); !slices.Contains(j.changes, finding) {
					j.changes = append(j.changes, finding)
				}
			}
		}
		if a.options.KeepFailed && result.Status == spec.StatusFail && c.Request.FieldValidation == "" {
			j.failed = append(j.failed, Failed{c, result.Outcomes[a.suite.Targets[0].Name]})
		}
		j.results = append(j.results, a.slim(result))
	}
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

// failRefusals fails a result for each refusal. No gap excuses one: a known
// difference strands an object as surely as an unknown one.
func (a *auditor) failRefusals(result *spec.Result, refusal string) {
	result.SchemaOnly = false
	for _, target := range a.suite.Targets {
		if result.Outcomes[target.Name].Verdict != spec.Rejected {
			continue
		}
		result.Failures = append(result.Failures, spec.Failure{
			Target: target.Name, Kind: spec.KindVerdict, Message: fmt.Sprintf("%s would refuse %s; mend the object, or the rule", target.Name, refusal),
		})
		// Reports show a difference in place of the failure that it explains.
		for i, difference := range result.Differences {
			if difference.Target == target.Name && difference.Kind == spec.KindVerdict {
				result.Differences[i].Message += ": it would refuse " + refusal
			}
		}
		if result.Status != spec.StatusError {
			result.Status = spec.StatusFail
		}
	}
}

// changes says what the targets would do to an object, naming together those that do the same.
func (a *auditor) changes(name string, request spec.Request, result spec.Result, statusSubresource bool) []string {
	var changes []string
	makers := map[string][]string{}
	for _, target := range a.suite.Targets {
		change := describe(request.Object, result.Outcomes[target.Name].Stored, statusSubresource)
		if change == "" {
			continue
		}
		if makers[change] == nil {
			changes = append(changes, change)
		}
		makers[change] = append(makers[change], target.Name)
	}
	for i, change := range changes {
		changes[i] = fmt.Sprintf("%s would change %s: %s", strings.Join(makers[change], " and "), name, change)
	}
	return changes
}

// serverFields are the server's to set or to hide, whatever the target.
var serverFields = append([]string{"name", "namespace"}, jsonval.GeneratedMetadata...)

func describe(sent, stored []byte, statusSubresource bool) string {
	if stored == nil {
		return ""
	}
	var parts []string
	for _, change := range jsonval.Diff(sent, stored, sent) {
		switch {
		case slices.ContainsFunc(serverFields, func(key string) bool { return change.Path == "metadata."+key }):
		case statusSubresource && jsonval.Within(change.Path, "status"):
		case change.Right == nil && slices.Contains([]string{"null", "{}", "[]"}, string(change.Left)) && jsonval.Within(change.Path, "metadata"):
		case change.Right == nil:
			parts = append(parts, "drop "+change.Path)
		default:
			parts = append(parts, fmt.Sprintf("set %s to %.200s", change.Path, change.Right))
		}
	}
	return strings.Join(parts, ", ")
}

// storedBudget bounds the bytes of stored objects in a report, so that it does not grow as the input does.
const storedBudget = 8 << 20

// slim lets go of what a long report cannot keep.
func (a *auditor) slim(result spec.Result) spec.Result {
	plain := true
	for _, outcome := range result.Outcomes {
		a.storedBytes.Add(int64(len(outcome.Stored)))
		plain = plain && outcome.Verdict == spec.Accepted && len(outcome.Warnings)+len(outcome.Errors) == 0
	}
	if a.storedBytes.Load() <= storedBudget {
		return result
	}
	if plain {
		result.Outcomes = a.allAccepted
		return result
	}
	for name, outcome := range result.Outcomes {
		outcome.Stored, outcome.Calls = nil, nil
		result.Outcomes[name] = outcome
	}
	return result
}
