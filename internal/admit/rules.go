package admit

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/manifest"
	"github.com/unhook/unhook/spec"
)

// ruleIndex holds the CEL rules of each version of each CRD. The server reports
// their failures in one list with the schema's, and does not say which is which.
type ruleIndex map[schema.GroupVersionResource][]rule

type rule struct {
	// path is where the rule reports, with "*" for any index or key.
	path []string
	// text ends the message of a failure, unless the rule computes one.
	text     string
	computed bool
	// silent rules have the reason FieldValueDuplicate, which drops their message.
	silent bool
}

func indexRules(bundle *manifest.Bundle) ruleIndex {
	index := ruleIndex{}
	for _, crd := range bundle.CRDs {
		manifest.WalkSchemas(crd.Value, func(version string, path []string, props *apiextensionsv1.JSONSchemaProps) {
			key := schema.GroupVersionResource{Group: crd.Value.Spec.Group, Version: version, Resource: crd.Value.Spec.Names.Plural}
			for _, each := range props.XValidations {
				index[key] = append(index[key], rule{
					path:     append(slices.Clone(path), strings.FieldsFunc(each.FieldPath, func(r rune) bool { return strings.ContainsRune(".[]'", r) })...),
					text:     cmp.Or(strings.TrimSpace(each.Message), "failed rule: "+strings.TrimSpace(each.Rule)),
					computed: each.MessageExpression != "",
					silent:   each.Reason != nil && *each.Reason == apiextensionsv1.FieldValueDuplicate,
				})
			}
		})
	}
	return index
}

var (
	ruleCrash = regexp.MustCompile(` evaluating rule: |call cost exceeds limit for |running out of cost budget|call arguments did not match |` +
		`rule compile error: |rule compiler initialization error|messageExpression evaluation failed|runtime cost could not be calculated|error evaluating rule`)
	schemaWording = regexp.MustCompile(`^(?:Unsupported value: |Too long|Too many|Required value$|Duplicate value: |"[^"]*" must (?:not )?validate |Checked value must be of type)`)
	nameWording   = regexp.MustCompile(`RFC 1123|must be no more than \d+ (?:characters|bytes)$|name or generateName is required|regex used for validation`)
	quotedValue   = regexp.MustCompile(`^Invalid value: "(?:[^"\\]|\\.)*": `)
)

const notChecked = "some validation rules were not checked"

// sortOut returns the layer of an Invalid status, the causes that count, and its
// message with the causes in a fixed order.
func (index ruleIndex) sortOut(call Call, status metav1.Status) (spec.Layer, []spec.Cause, string) {
	rules := index[call.Object.Resource.GroupVersionResource]
	var ofSchema, ofRules, notes []spec.Cause
	for _, each := range status.Details.Causes {
		cause := fromStatus(each)
		text := quotedValue.ReplaceAllString(cause.Message, "") // the value may say anything
		cause.Crashed = len(rules) > 0 && ruleCrash.MatchString(text)
		switch {
		case cause.Field == "<nil>" && strings.Contains(text, notChecked):
			notes = append(notes, cause)
		case cause.Crashed || slices.ContainsFunc(rules, func(r rule) bool { return r.gave(cause.Field, text) }):
			ofRules = append(ofRules, cause)
		default:
			ofSchema = append(ofSchema, cause)
		}
	}
	message := reorder(status.Message, ofSchema, ofRules, notes)
	layer, causes := spec.LayerSchema, ofSchema
	if len(ofSchema)+len(notes) == 0 {
		layer, causes = spec.LayerCEL, ofRules
	}
	for i := range causes {
		if causes[i] = withField(causes[i]); layer == spec.LayerSchema && call.Object.Resource.Custom {
			causes[i].Field = wholeField(causes[i], call.Subresource)
		}
	}
	return layer, causes, message
}

var fieldInMessage = regexp.MustCompile(`Checked value must be of type .* in (\S+)$|^Invalid value: "": "([^"]+)" must (?:not )?validate `)

// wholeField mends the field of a schema's cause. The server leaves it out of
// some, and older releases start that of a status write beneath the status.
func wholeField(cause spec.Cause, subresource string) string {
	field := cause.Field
	if parts := fieldInMessage.FindStringSubmatch(cause.Message); field == "" && parts != nil {
		field = parts[1] + parts[2]
	}
	if subresource != "" && field != "" && !jsonval.Within(field, subresource) && !jsonval.Within(field, "metadata") {
		field = subresource + "." + field
	}
	return field
}

func (r rule) gave(field, text string) bool {
	said := strings.HasSuffix(text, r.text) || (r.computed && !soundsLikeSchema(field, text)) || (r.silent && strings.HasPrefix(text, "Duplicate value"))
	return said && at(strings.TrimPrefix(field, "<nil>"), r.path)
}

// soundsLikeSchema is strict, since a rule's computed message may borrow the schema's words.
func soundsLikeSchema(field, text string) bool {
	return schemaWording.MatchString(text) || strings.Contains(text, strings.TrimPrefix(field, "<nil>")+" in body ") ||
		(jsonval.Within(field, "metadata") && nameWording.MatchString(text))
}

// at reports whether field is the path, whose "*" may hold any text.
func at(field string, path []string) bool {
	field = strings.TrimLeft(field, ".[]")
	if len(path) == 0 {
		return field == ""
	}
	if path[0] != "*" {
		rest, ok := strings.CutPrefix(field, path[0])
		return ok && (rest == "" || strings.ContainsAny(rest[:1], ".[]")) && at(rest, path[1:])
	}
	for i := range len(field) + 1 {
		if (i == len(field) || field[i] == '.' || field[i] == ']') && at(field[i:], path[1:]) {
			return true
		}
	}
	return false
}

// reorder rewrites the list that ends a message, group by group and field by field.
func reorder(message string, groups ...[]spec.Cause) string {
	var items []string
	seen := map[string]bool{}
	for _, group := range groups {
		slices.SortStableFunc(group, func(a, b spec.Cause) int { return compareFields(a.Field, b.Field) })
		for _, cause := range group {
			if item := cause.Field + ": " + cause.Message; !seen[item] {
				items, seen[item] = append(items, item), true
			}
		}
	}
	list := "[" + strings.Join(items, ", ") + "]"
	if start := len(message) - len(list); len(items) > 1 && start > 0 && strings.HasSuffix(message[:start+1], " is invalid: [") {
		return message[:start] + list
	}
	return message
}
