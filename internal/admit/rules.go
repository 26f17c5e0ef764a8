package admit

import (
	"cmp"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/unhook/unhook/internal/crdschema"
	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/manifest"
	"github.com/unhook/unhook/internal/subresource"
	"github.com/unhook/unhook/spec"
)

// ruleIndex holds the CEL rules of each version of each CRD. The server reports
// their failures in one list with the schema's, and does not say which is which.
type ruleIndex map[schema.GroupVersionResource][]rule

// rule is what tells the failure of one CEL rule from other causes.
type rule struct {
	// at is where the rule is, and reportsAt is that followed by its fieldPath.
	at, reportsAt jsonval.Path
	// text ends the message of a failure, unless the rule computes one.
	text     string
	computed bool
	// silent rules have the reason FieldValueDuplicate, which drops their message.
	silent bool
}

func indexRules(bundle *manifest.Bundle) ruleIndex {
	index := ruleIndex{}
	for _, each := range bundle.CRDs {
		crd := each.Value
		crdschema.Walk(crd, func(node *crdschema.Node) {
			version := node.Version.Name
			key := schema.GroupVersionResource{Group: crd.Spec.Group, Version: version, Resource: crd.Spec.Names.Plural}
			for _, validation := range node.Rules() {
				index[key] = append(index[key], newRule(schemaPath(node.Steps()), validation))
			}
		})
	}
	return index
}

func schemaPath(steps []string) jsonval.Path {
	var path jsonval.Path
	for _, step := range steps {
		if step == "*" {
			path = path.Any()
		} else {
			path = path.Key(step)
		}
	}
	return path
}

func newRule(at jsonval.Path, validation apiextensionsv1.ValidationRule) rule {
	return rule{
		at:        at,
		reportsAt: at.Join(jsonval.ParsePath(validation.FieldPath)),
		text:      cmp.Or(strings.TrimSpace(validation.Message), failedRule+strings.TrimSpace(validation.Rule)),
		computed:  validation.MessageExpression != "",
		silent:    validation.Reason != nil && *validation.Reason == apiextensionsv1.FieldValueDuplicate,
	}
}

// gave reports whether a cause is this rule's failure.
func (r rule) gave(field, text string) bool {
	field = strings.TrimPrefix(field, noField)
	if strings.HasSuffix(text, r.text) {
		// A server that does not know fieldPath, such as 1.25, drops it.
		return r.reportsAt.Matches(field) || r.at.Matches(field)
	}

	mayHaveSaid := (r.computed && !soundsLikeSchema(field, text)) ||
		(r.silent && strings.HasPrefix(text, duplicateValue))
	return mayHaveSaid && r.reportsAt.Matches(field)
}

// soundsLikeSchema is strict, since a rule's computed message may borrow the schema's words.
func soundsLikeSchema(field, text string) bool {
	return schemaWording.MatchString(text) ||
		strings.Contains(text, field+inBody) ||
		(jsonval.Within(field, "metadata") && nameWording.MatchString(text))
}

// refusal reads an Invalid status. If the schema refused the object, the rules' causes do not count.
func (index ruleIndex) refusal(call Call, status metav1.Status) spec.Outcome {
	ofSchema, ofRules, notes := splitByLayer(index[call.Object.Resource.GroupVersionResource], status.Details.Causes)
	message := reorder(status.Message, ofSchema, ofRules, notes)

	if len(ofSchema)+len(notes) == 0 {
		return rejected(spec.LayerCEL, message, lists.Map(ofRules, withField))
	}

	for i, cause := range ofSchema {
		ofSchema[i] = withField(cause)
		if call.Object.Resource.Custom {
			ofSchema[i].Field = wholeField(ofSchema[i], call.Subresource)
		}
	}
	return rejected(spec.LayerSchema, message, ofSchema)
}

// splitByLayer sorts causes into the schema's, the rules', and the server's notes that it skipped the rules.
func splitByLayer(rules []rule, causes []metav1.StatusCause) (ofSchema, ofRules, notes []spec.Cause) {
	for _, cause := range lists.Map(causes, fromStatus) {
		text := quotedValue.ReplaceAllString(cause.Message, "") // the value may say anything
		cause.Crashed = len(rules) > 0 && ruleCrash.MatchString(text)

		switch {
		case cause.Field == noField && strings.Contains(text, rulesSkipped):
			notes = append(notes, cause)
		case cause.Crashed || slices.ContainsFunc(rules, func(r rule) bool { return r.gave(cause.Field, text) }):
			ofRules = append(ofRules, cause)
		default:
			ofSchema = append(ofSchema, cause)
		}
	}
	return ofSchema, ofRules, notes
}

// wholeField returns the field of a schema's cause. The server leaves it out of
// some, and older releases start that of a status write beneath the status.
func wholeField(cause spec.Cause, writtenTo string) string {
	field := cause.Field
	if parts := fieldInMessage.FindStringSubmatch(cause.Message); field == "" && parts != nil {
		field = parts[1] + parts[2]
	}

	isWhole := field == "" || jsonval.Within(field, "status") || jsonval.Within(field, "metadata")
	if writtenTo != subresource.Status || isWhole {
		return field
	}
	return "status." + field
}

// reorder rewrites the list that ends a message, group by group and field by
// field, since the server's order is random. It leaves a message of any other form as it is.
func reorder(message string, groups ...[]spec.Cause) string {
	byField := func(a, b spec.Cause) int { return compareFields(a.Field, b.Field) }

	var items []string
	for _, group := range groups {
		for _, cause := range slices.SortedStableFunc(slices.Values(group), byField) {
			items = append(items, cause.Field+": "+cause.Message)
		}
	}
	items = lists.Distinct(items)

	// The server's list has the same items, so it is as long.
	list := "[" + strings.Join(items, ", ") + "]"
	start := len(message) - len(list)
	if len(items) < 2 || start <= 0 || !strings.HasSuffix(message[:start+1], startOfCauses) {
		return message
	}
	return message[:start] + list
}
