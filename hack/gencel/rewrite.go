package main

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

var (
	directive = regexp.MustCompile(`^\s*(?://|#) \+cel: ?(.*)$`)
	// marker finds what stands before a marker's rule, and the rule with all that follows it.
	marker = regexp.MustCompile(`^(\s*// \+kubebuilder:validation:XValidation:rule=)(.*)$`)
	// expressionKey finds what stands before a policy's key.
	expressionKey = regexp.MustCompile(`^( *(?:- )?)expression:`)
)

// rewrite returns a Go or YAML file with a fresh expression after each +cel: comment.
// An error starts with the number of a line.
func (all functions) rewrite(file string) (string, error) {
	var written, call []string

	lines := strings.Split(file, "\n")
	for i := 0; i < len(lines); i++ {
		if parts := directive.FindStringSubmatch(lines[i]); parts != nil {
			written, call = append(written, lines[i]), append(call, parts[1])
			continue
		}
		if call == nil {
			written = append(written, lines[i])
			continue
		}

		text, replaced, err := all.rewriteExpression(lines[i:], strings.Join(call, "\n"))
		if err != nil {
			return "", fmt.Errorf("%d: %w", i+1, err)
		}
		written, call = append(written, text), nil
		i += replaced - 1
	}

	return strings.Join(written, "\n"), nil
}

// rewriteExpression returns the new text of the marker or the policy's expression
// with which lines starts, and the number of lines that it replaces.
func (all functions) rewriteExpression(lines []string, call string) (text string, replaced int, err error) {
	expression, err := all.inline(call)
	if err != nil {
		return "", 0, err
	}

	if parts := marker.FindStringSubmatch(lines[0]); parts != nil {
		rule, err := requote(parts[2], oneLine(expression))
		return parts[1] + rule, 1, err
	}

	parts := expressionKey.FindStringSubmatch(lines[0])
	if parts == nil {
		return "", 0, errors.New("a +cel: comment must be followed by a marker's rule or a policy's expression")
	}

	// The old value goes on for as long as the lines are indented beyond its key.
	indent := strings.Repeat(" ", len(parts[1])+2)
	replaced = 1
	for replaced < len(lines) && strings.HasPrefix(lines[replaced], indent) {
		replaced++
	}

	return indented(parts[0]+" |-\n"+expression, indent), replaced, nil
}

// requote replaces the Go string with which text starts, and keeps its kind of quotes.
func requote(text, value string) (string, error) {
	old, err := strconv.QuotedPrefix(text)
	if err != nil {
		return "", errors.New("the marker's rule must be in quotes, even if it is empty")
	}

	quoted := strconv.Quote(value)
	if old[0] == '`' && strconv.CanBackquote(value) {
		quoted = "`" + value + "`"
	}

	return quoted + text[len(old):], nil
}
