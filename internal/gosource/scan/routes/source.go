package routes

import (
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/unhook/unhook/internal/gosource"
	"github.com/unhook/unhook/internal/lists"
)

// source is a field that a value is made of.
type source struct {
	read
	// calls are the functions that it goes through, the first one first.
	calls    []string
	ofLength bool
	// isExact says that the value is the field itself.
	isExact bool
}

const maxSources, maxVisits = 8, 400

// visit calls a function with all that some terms are made of, and the results on the way there, outermost first.
func (f *Finder) visit(terms []term, see func(meaning, []*result)) {
	f.begin()
	defer f.end()

	seen := map[meaning]bool{}

	var walk func([]term, []*result)
	walk = func(terms []term, through []*result) {
		for _, t := range terms {
			if seen[t.is] || len(seen) > maxVisits {
				continue
			}
			seen[t.is] = true
			f.steps++
			see(t.is, through)

			switch m := t.is.(type) {
			case *result:
				if len(through) > 0 && holdsErrors(m.typ) {
					continue
				}
				for i, argument := range m.arguments {
					if m.call == nil || !isAside(typeName(argumentsOf(m.call)[i].Type())) {
						walk(argument, append(slices.Clip(through), m))
					}
				}
			case *heap:
				walk(m.parts, through)
			case verdict:
			case *cell:
				for _, w := range f.writesTo(m) {
					if startsAs(w.path, m.path()) {
						walk(f.written(w), through)
					}
				}
				walk(f.loadValues(certain(m)), through)
			}
		}
	}
	walk(terms, nil)
}

// isAside reports whether an argument of a type has no bearing on what a function finds.
func isAside(typeName string) bool { return isAmong(typeName, "Path", "Context", "Logger") }

// sources returns the fields that some terms are made of.
func (f *Finder) sources(terms []term) []source {
	var found []source
	f.visit(terms, func(m meaning, through []*result) {
		r, ok := m.(read)
		if !ok || r.path == "" {
			return
		}

		s := source{read: r, isExact: len(through) == 0}
		for _, step := range slices.Backward(through) {
			switch {
			case isLength(step):
				s.ofLength = true
			case isAmong(step.name, "New", "Parse"):
				s.calls = append(s.calls, step.pkg+"."+step.name)
			case step.name != "" && unicode.IsLetter(rune(step.name[0])):
				s.calls = append(s.calls, step.name)
			}
		}
		s.calls = lists.Distinct(s.calls)
		found = append(found, s)
	})
	return lists.First(found, maxSources)
}

func isLength(r *result) bool {
	return len(r.arguments) == 1 && isAmong(r.name, "len", "Len", "RuneCountInString", "RuneCount")
}

// constants are what a field is held against.
type constants struct {
	strings, patterns []string
	numbers           []int64
}

func (c constants) isEmpty() bool { return len(c.strings)+len(c.patterns)+len(c.numbers) == 0 }

// constantsIn returns the constants that some terms are made of.
func (f *Finder) constantsIn(terms []term) constants {
	var c constants
	f.visit(terms, func(m meaning, through []*result) {
		switch m := m.(type) {
		case number:
			c.numbers = append(c.numbers, int64(m))
		case span:
			c.strings = append(c.strings, time.Duration(m).String())
		case text:
			if slices.ContainsFunc(lists.First(reversed(through), 2), isCompilation) {
				c.patterns = append(c.patterns, string(m))
			} else {
				c.strings = append(c.strings, string(m))
			}
		}
	})
	return c
}

func isCompilation(r *result) bool {
	return r.pkg == "regexp" && startsWith(r.name, "MustCompile", "Compile")
}

func reversed[T any](items []T) []T {
	items = slices.Clone(items)
	slices.Reverse(items)
	return items
}

// ask returns the test of a source.
func (f *Finder) ask(s source, want gosource.Want, against constants) *formula {
	if s.origin == sibling {
		return free
	}

	return f.leaf(test{origin: s.origin, kind: s.kind, isFlag: s.isFlag, Test: gosource.Test{
		Field: s.field(), Want: want, OfLength: s.ofLength, Calls: s.calls,
		Strings: against.strings, Numbers: against.numbers, Patterns: against.patterns,
	}})
}

// askAny returns the test of any one of the fields that some terms are made of.
func (f *Finder) askAny(terms []term, want gosource.Want, against constants, calls ...string) *formula {
	return f.either(terms, func(m meaning) *formula {
		// What takes in much of an object says nothing about any one field.
		tests, sources := []*formula{free}, f.sources(certain(m))
		if len(sources) == maxSources {
			return free
		}

		for _, s := range sources {
			s.calls = append(slices.Clip(s.calls), calls...)
			tests = append(tests, f.ask(s, want, against))
		}
		return f.anyOf(tests...)
	})
}

// relate returns the test of one source against another. It is about the new object, and a length, if either is.
func (f *Finder) relate(s source, want gosource.Want, other source, forms []string) *formula {
	if s.origin == sibling || s.origin == old && other.origin == fresh ||
		s.origin == other.origin && other.ofLength && !s.ofLength {
		if s, other, forms = other, s, nil; want == gosource.Above || want == gosource.Below {
			want = opposites[want]
		}
	}
	// Only in a list can a field differ from itself.
	isItself := s.read == other.read && !strings.Contains(s.path, "[*]") && slices.Equal(s.calls, other.calls)
	if s.origin == sibling || isItself && s.calls == nil {
		return free
	}

	return f.leaf(test{origin: s.origin, kind: s.kind, Test: gosource.Test{
		Field: s.field(), Want: want, OfLength: s.ofLength, Other: new(other.field()), Forms: forms,
		Calls: lists.Distinct(slices.Concat(s.calls, other.calls)),
	}})
}
