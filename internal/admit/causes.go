package admit

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/unhook/unhook/spec"
)

const (
	path       = `[a-z_][\w-]*(?:\.[\w/-]+|\[[^\]]*\])*`
	errorTypes = `Invalid value|Required value|Forbidden|Unsupported value|Duplicate value|Too long|Too many|Too few|Too short|Not found`
)

var (
	fieldFirst = regexp.MustCompile(`(?s)^\.?(` + path + `): (.*)$`)
	// The server puts this before the message of a rule at the root of a schema.
	rulePrefix = regexp.MustCompile(`^(?:Invalid value: (?:"object": )?|Required value: |Forbidden: )`)
	// nextInList finds where one field error ends in the text of an ErrorList.
	nextInList = regexp.MustCompile(`, (` + path + `: (?:` + errorTypes + `))`)
	// knative puts the fields last: "missing field(s): spec.a, spec.b".
	fieldsLast = regexp.MustCompile(`^(.*): (` + path + `(?:, ` + path + `)*)$`)
)

// withField gives a cause with no field the one that starts its message.
func withField(cause spec.Cause) spec.Cause {
	if cause.Field != "" && cause.Field != "<nil>" {
		return cause
	}
	cause.Field = ""
	if parts := fieldFirst.FindStringSubmatch(rulePrefix.ReplaceAllString(cause.Message, "")); parts != nil && !cause.Crashed {
		cause.Field, cause.Message = parts[1], parts[2]
	}
	return cause
}

func fromStatus(cause metav1.StatusCause) spec.Cause {
	return spec.Cause{Field: cause.Field, Reason: string(cause.Type), Message: cause.Message}
}

// webhookCauses takes a webhook's causes, or finds them in its message.
func webhookCauses(message string, given []metav1.StatusCause) []spec.Cause {
	var causes []spec.Cause
	for _, cause := range given {
		causes = append(causes, withField(fromStatus(cause)))
	}
	if causes != nil {
		return causes
	}
	if lines, isKnative := strings.CutPrefix(message, "validation failed: "); isKnative && !fieldFirst.MatchString(lines) {
		if causes = knativeCauses(lines); causes != nil {
			return causes
		}
	}
	texts := []string{message}
	if list, ok := strings.CutPrefix(message, "["); ok && strings.HasSuffix(list, "]") && nextInList.MatchString(list) {
		texts = strings.Split(nextInList.ReplaceAllString(strings.TrimSuffix(list, "]"), "\x00$1"), "\x00")
	}
	for _, separator := range []string{"\n", "; "} {
		parts := strings.Split(message, separator)
		if len(texts) == 1 && !slices.ContainsFunc(parts, func(part string) bool { return !fieldFirst.MatchString(part) }) {
			texts = parts
		}
	}
	for _, text := range texts {
		causes = append(causes, withField(spec.Cause{Message: text}))
	}
	return causes
}

func knativeCauses(message string) []spec.Cause {
	var causes []spec.Cause
	last := 0
	for line := range strings.SplitSeq(message, "\n") {
		parts := fieldsLast.FindStringSubmatch(line)
		if parts != nil && (causes == nil || strings.ContainsAny(parts[2], ".[") || parts[2] == "spec") {
			last = len(causes)
			for field := range strings.SplitSeq(parts[2], ", ") {
				causes = append(causes, spec.Cause{Field: field, Message: parts[1]})
			}
		} else if causes == nil {
			return nil
		} else {
			for i := last; i < len(causes); i++ {
				causes[i].Message += ": " + line // the details of the error above
			}
		}
	}
	return causes
}

// sortCauses puts causes in a fixed order, each once: the server's is random.
func sortCauses(causes []spec.Cause) []spec.Cause {
	slices.SortFunc(causes, func(a, b spec.Cause) int {
		return cmp.Or(compareFields(a.Field, b.Field), cmp.Compare(a.Message, b.Message), cmp.Compare(a.Reason, b.Reason))
	})
	return slices.Compact(causes)
}

var listIndex = regexp.MustCompile(`\[\d+\]`)

// compareFields puts item 2 before item 10.
func compareFields(a, b string) int {
	padded := func(field string) string {
		return listIndex.ReplaceAllStringFunc(field, func(index string) string { return fmt.Sprintf("[%012s", index[1:]) })
	}
	if !strings.Contains(a, "[") || !strings.Contains(b, "[") {
		return cmp.Compare(a, b)
	}
	return cmp.Compare(padded(a), padded(b))
}
