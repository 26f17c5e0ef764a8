package admit

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/spec"
)

func fromStatus(cause metav1.StatusCause) spec.Cause {
	return spec.Cause{Field: cause.Field, Reason: string(cause.Type), Message: cause.Message}
}

// withField gives a cause with no field the one that starts its message.
func withField(cause spec.Cause) spec.Cause {
	if cause.Field == noField {
		cause.Field = ""
	}
	if cause.Field != "" || cause.Crashed {
		return cause
	}

	if parts := fieldFirst.FindStringSubmatch(rulePrefix.ReplaceAllString(cause.Message, "")); parts != nil {
		cause.Field, cause.Message = parts[1], parts[2]
	}
	return cause
}

// webhookCauses takes a webhook's causes, or finds them in its message.
func webhookCauses(message string, given []metav1.StatusCause) []spec.Cause {
	if len(given) > 0 {
		return lists.Map(lists.Map(given, fromStatus), withField)
	}
	if causes := knativeCauses(message); causes != nil {
		return causes
	}

	return lists.Map(splitErrors(message), func(text string) spec.Cause { return withField(spec.Cause{Message: text}) })
}

// countErrors returns how many errors a webhook's message joins. It counts those that name no field too.
func countErrors(message string) int {
	if causes := knativeCauses(message); causes != nil {
		return len(lists.Distinct(lists.Map(causes, func(cause spec.Cause) string { return cause.Message })))
	}

	// A line that ends in a colon is a heading.
	lines := lists.Filter(strings.Split(message, "\n"), func(line string) bool {
		return strings.TrimSpace(line) != "" && !strings.HasSuffix(line, ":")
	})
	count := max(len(lines), len(splitErrors(message)))

	// Kubernetes puts brackets around several errors, and never around one.
	if strings.HasPrefix(message, "[") && strings.HasSuffix(message, "]") && strings.Contains(message, ", ") {
		return max(count, 2)
	}
	return count
}

// splitErrors takes apart a message that joins several errors, each of which starts with its field.
func splitErrors(message string) []string {
	list, opened := strings.CutPrefix(message, "[")
	list, closed := strings.CutSuffix(list, "]")
	if opened && closed && nextInList.MatchString(list) {
		const mark = "\x00"
		return strings.Split(nextInList.ReplaceAllString(list, mark+"$1"), mark)
	}

	lacksField := func(part string) bool { return !fieldFirst.MatchString(part) }
	for _, separator := range []string{"\n", "; "} {
		parts := strings.Split(message, separator)
		if len(parts) > 1 && !slices.ContainsFunc(parts, lacksField) {
			return parts
		}
	}
	return []string{message}
}

// knativeCauses returns nil unless the message is in knative's form, which puts
// the fields last and any details on the lines below:
//
//	validation failed: missing field(s): spec.heat, spec.fuel
//	invalid value: 0: spec.shelves
//	a kiln needs a shelf
func knativeCauses(message string) []spec.Cause {
	lines, isKnative := strings.CutPrefix(message, knativePrefix)
	if !isKnative || fieldFirst.MatchString(lines) {
		return nil
	}

	var causes []spec.Cause
	latest := 0 // where the causes of the latest error start
	for line := range strings.SplitSeq(lines, "\n") {
		parts := fieldsLast.FindStringSubmatch(line)

		switch {
		case parts == nil && causes == nil:
			return nil
		case parts != nil && (causes == nil || looksLikeFields(parts[2])):
			latest = len(causes)
			for field := range strings.SplitSeq(parts[2], ", ") {
				causes = append(causes, spec.Cause{Field: field, Message: parts[1]})
			}
		default:
			for i := latest; i < len(causes); i++ {
				causes[i].Message += ": " + line
			}
		}
	}
	return causes
}

// looksLikeFields tells "spec.fuel" from the end of a detail such as "use one of: gas, wood".
func looksLikeFields(text string) bool { return text == "spec" || strings.ContainsAny(text, ".[") }

// sortCauses puts causes in a fixed order, each once: the server's is random.
func sortCauses(causes []spec.Cause) []spec.Cause {
	slices.SortFunc(causes, func(a, b spec.Cause) int {
		return cmp.Or(
			compareFields(a.Field, b.Field), cmp.Compare(a.Message, b.Message), cmp.Compare(a.Reason, b.Reason))
	})
	return slices.Compact(causes)
}

// compareFields puts item 2 before item 10.
func compareFields(a, b string) int {
	if !strings.Contains(a, "[") || !strings.Contains(b, "[") {
		return cmp.Compare(a, b)
	}

	pad := func(index string) string { return fmt.Sprintf("[%012s", index[1:]) }
	return cmp.Compare(listIndex.ReplaceAllStringFunc(a, pad), listIndex.ReplaceAllStringFunc(b, pad))
}
