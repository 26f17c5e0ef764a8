package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/unhook/unhook/internal/celexpr"
)

// piece is a stretch of an expression.
type piece struct {
	text string
	// guarded puts the text in parentheses, so that what stands beside it cannot change its meaning.
	guarded bool
}

// scope is what the names in an expression stand for.
type scope struct {
	functions functions
	arguments map[string]string
	// callers are the functions that are being inlined, outermost first.
	callers []string
}

// inline returns the expression with each call of a function replaced by its body.
func (all functions) inline(expression string) (string, error) {
	return scope{functions: all}.inline(expression)
}

func (s scope) inline(expression string) (string, error) {
	var pieces []piece
	ts := tokenize(expression)
	for i := 0; i < len(ts); i++ {
		name := ts[i]
		isMember := ts.at(i-1) == "." || ts.at(i-2)+ts.at(i-1) == ".?"
		argument, isArgument := s.arguments[name]
		_, isFunction := s.functions[name]

		switch {
		case isArgument && !isMember:
			pieces = append(pieces, piece{argument, true})

		case isFunction && !isMember && ts.at(i+1) == "(":
			arguments, end := ts.enclosed(i + 1)
			if end < 0 {
				return "", fmt.Errorf("a call of %s is not closed", name)
			}

			body, err := s.call(name, arguments)
			if err != nil {
				return "", err
			}
			pieces, i = append(pieces, piece{body, true}), end

		default:
			pieces = append(pieces, piece{text: name})
		}
	}

	if err := dropNeedlessGuards(pieces); err != nil {
		return "", err
	}

	return joinLiterals(render(pieces)), nil
}

// call returns the body of a function, with the arguments in place of its parameters.
func (s scope) call(name string, arguments []string) (string, error) {
	called := s.functions[name]
	if slices.Contains(s.callers, name) {
		return "", fmt.Errorf("%s calls itself", name)
	}
	if len(arguments) != len(called.parameters) {
		return "", fmt.Errorf("%s takes %d arguments, not %d", name, len(called.parameters), len(arguments))
	}

	inner := scope{s.functions, map[string]string{}, append(slices.Clip(s.callers), name)}
	for i, parameter := range called.parameters {
		argument, err := s.inline(arguments[i])
		if err != nil {
			return "", err
		}
		if variable := capturedVariable(called.body, parameter, argument); variable != "" {
			return "", fmt.Errorf("%s has a loop variable %s, which would hide the one in its argument %s; rename one",
				name, variable, argument)
		}
		inner.arguments[parameter] = argument
	}

	body, err := inner.inline(called.body)
	if err != nil {
		return "", fmt.Errorf("in %s: %w", name, err)
	}

	return body, nil
}

var loops = []string{"all", "exists", "exists_one", "filter", "map"}

// capturedVariable finds a name whose meaning would change by inlining. For the body
// `list.all(x, x < n)`, the parameter n and the argument `x + 1`, that is x.
func capturedVariable(body, parameter, argument string) string {
	ts := tokenize(body)
	for i, name := range ts {
		if !slices.Contains(loops, name) || ts.at(i-1) != "." || ts.at(i+1) != "(" {
			continue
		}

		items, end := ts.enclosed(i + 1)
		if len(items) > 0 && slices.Contains(ts[i:end], parameter) && slices.Contains(tokenize(argument), items[0]) {
			return items[0]
		}
	}

	return ""
}

// dropNeedlessGuards takes away each pair of parentheses that makes no difference to CEL's parser.
func dropNeedlessGuards(pieces []piece) error {
	meaning, err := canonical(render(pieces))
	if err != nil {
		return err
	}

	for i := range pieces {
		if pieces[i].guarded {
			pieces[i].guarded = false
			without, err := canonical(render(pieces))
			pieces[i].guarded = err != nil || without != meaning
		}
	}

	return nil
}

// canonical spells alike all the expressions that have one syntax tree.
func canonical(expression string) (string, error) {
	parsed, err := celexpr.Parse(expression)
	if err != nil {
		return "", fmt.Errorf("it is not CEL: %w", err)
	}

	return parsed.String(), nil
}

// render lines a piece of several lines up with the line on which it starts.
func render(pieces []piece) string {
	var whole strings.Builder
	for _, p := range pieces {
		text := p.text
		if !isSpace(text) {
			text = indented(text, indentOf(whole.String()))
		}
		if p.guarded {
			text = "(" + text + ")"
		}
		whole.WriteString(text)
	}

	return whole.String()
}
