package main

import (
	"errors"
	"fmt"
	"strings"
)

// In each of these, several rules end in one error.

func chosen(l loom) error {
	var why string
	switch l.Width {
	case 1:
		why = "is one case" // want {is one case}
	case 2:
		why = "is another case" // want {is another case}
	default:
		return nil
	}
	return fmt.Errorf("the loom %s", why)
}

var phrases = map[string]string{"narrow": "is looked up", "wide": "is never looked up"}

func lookedUp(l loom) error {
	if l.Width == 1 {
		return errors.New(phrases["narrow"]) // want {is looked up}
	}
	for _, phrases := range map[string]map[string]string{"en": {"wide": "is in a language"}} { // want {is in a language}
		return errors.New(phrases["wide"])
	}
	return nil
}

func missing(l loom) error {
	var names []string
	if l.Name == "" {
		names = append(names, "name") // want {name}
	}
	if l.Pause == "" {
		names = append(names, "pause") // want {pause}
	}
	if len(names) > 0 {
		return fmt.Errorf("lacks %s", strings.Join(names, ", ")) // want {lacks} %s after "name" after "pause"
	}
	return nil
}

var named = []struct {
	name  string
	holds func(loom) bool
}{
	{"wide", func(l loom) bool { return l.Width > 0 }},
	{"threaded", func(l loom) bool { return len(l.Yarns) > 0 }},
}

func rows(l loom) error {
	for _, rule := range named {
		if !rule.holds(l) {
			return fmt.Errorf("is not %s", rule.name) // want {threaded} (shared) | {wide} (shared)
		}
	}
	return nil
}

type remark struct {
	grade int
	text  string
}

func graded(l loom) error {
	var remarks []remark
	if l.Width == 1 {
		remarks = append(remarks, remark{1, "is only advice"})
	}
	if l.Width == 2 {
		remarks = append(remarks, remark{2, "is grave"}) // want {is grave}
	}

	for _, r := range remarks {
		if r.grade == 2 {
			return errors.New(r.text)
		}
	}
	return nil
}

type hint struct {
	grade int
	text  string
}

func raised(l loom) error {
	var hints []hint
	if l.Width == 1 {
		hints = append(hints, hint{1, "may become grave"}) // want {may become grave}
	}

	for _, h := range hints {
		if l.Name == "strict" {
			h.grade = 2
		}
		if h.grade == 2 {
			return errors.New(h.text)
		}
	}
	return nil
}

type inspection struct {
	passed bool
	note   string
}

func inspect(l loom) inspection {
	if l.Width == 1 {
		return inspection{note: "fails inspection"} // want {fails inspection}
	}
	return inspection{passed: true, note: "passes inspection"}
}

func inspected(l loom) error {
	if result := inspect(l); !result.passed {
		return errors.New(l.Name + ": " + result.note)
	}
	return nil
}
