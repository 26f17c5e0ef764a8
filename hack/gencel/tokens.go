package main

import (
	"regexp"
	"slices"
	"strings"
)

// A token is a string, a comment, a word, a run of space or one other character.
// CEL's own parser would lose the layout, which the policies keep.
var token = regexp.MustCompile(`r'[^']*'|r"[^"]*"|'(\\.|[^'\\])*'|"(\\.|[^"\\])*"|//.*|\w+|\s+|.`)

// tokens joined together give their text back.
type tokens []string

func tokenize(text string) tokens { return token.FindAllString(text, -1) }

func (ts tokens) String() string { return strings.Join(ts, "") }

// at returns the token at i, which is empty beyond either end.
func (ts tokens) at(i int) string {
	if i < 0 || i >= len(ts) {
		return ""
	}
	return ts[i]
}

// next returns the index of the first token after i that is not space.
func (ts tokens) next(i int) int {
	if isSpace(ts.at(i + 1)) {
		return i + 2
	}
	return i + 1
}

// enclosed returns what stands between the commas of the bracket that opens at
// start, and the index of its end. The index is -1 if the bracket is not closed.
func (ts tokens) enclosed(start int) (items []string, end int) {
	depth, itemStart := 0, start+1
	for i := start; i < len(ts); i++ {
		switch {
		case isOpening(ts[i]):
			depth++
		case isClosing(ts[i]):
			depth--
		}

		if depth == 0 || depth == 1 && ts[i] == "," {
			if item := strings.TrimSpace(ts[itemStart:i].String()); item != "" {
				items = append(items, item)
			}
			itemStart = i + 1
		}
		if depth == 0 {
			return items, i
		}
	}

	return nil, -1
}

func isSpace(t string) bool   { return t != "" && strings.TrimSpace(t) == "" }
func isOpening(t string) bool { return t == "(" || t == "[" || t == "{" }
func isClosing(t string) bool { return t == ")" || t == "]" || t == "}" }

// withoutComments also drops the lines that are then blank.
func withoutComments(text string) string {
	code := slices.DeleteFunc(tokenize(text), func(t string) bool { return strings.HasPrefix(t, "//") })

	var lines []string
	for line := range strings.Lines(code.String()) {
		if trimmed := strings.TrimRight(line, " \n"); trimmed != "" {
			lines = append(lines, trimmed)
		}
	}

	return strings.Join(lines, "\n")
}

// oneLine turns each line break into a space, or into nothing just inside a bracket.
func oneLine(expression string) string {
	ts := tokenize(expression)
	for i, t := range ts {
		switch {
		case !isSpace(t):
		case isOpening(ts.at(i-1)) || isClosing(ts.at(i+1)):
			ts[i] = ""
		default:
			ts[i] = " "
		}
	}

	return ts.String()
}

// indented puts a prefix before each line but the first.
func indented(text, prefix string) string { return strings.ReplaceAll(text, "\n", "\n"+prefix) }

// indentOf returns the spaces with which the last line of text starts.
func indentOf(text string) string {
	line := text[strings.LastIndex(text, "\n")+1:]
	return line[:len(line)-len(strings.TrimLeft(line, " "))]
}
