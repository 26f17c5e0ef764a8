package scan_test

import (
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/unhook/unhook/internal/gosource"
	"github.com/unhook/unhook/internal/lists"
)

// TestRoutes holds each rejection against the `// needs` comments above it, one for each of its routes.
// A route is its kind, its operation and its guards, with | between the tests of one.
//
//	spec.tags[*]{team} set               a path, its keys and the want
//	len spec.name above 9                of the length
//	spec.name match "a" /b/ via ToLower  strings, patterns and calls
//	spec.name equal old spec.name        the other field
func TestRoutes(t *testing.T) {
	dir, err := filepath.Abs("testdata/routes")
	if err != nil {
		t.Fatal(err)
	}
	catalog := read(t, command(dir, "."), gosource.MainModule)

	t.Run("are as the comments say", func(t *testing.T) { wantRoutes(t, catalog, catalog.Rejections) })

	t.Run("are the same on each scan", func(t *testing.T) {
		if again := read(t, command(dir, "."), gosource.MainModule); !reflect.DeepEqual(catalog, again) {
			t.Error(cmp.Diff(catalog, again))
		}
	})

	t.Run("have the blocks that only run behind their guards", func(t *testing.T) { wantBlocks(t, catalog) })

	t.Run("follow knative's conventions, and a library's variables", func(t *testing.T) {
		catalog := read(t, command(filepath.Join(dir, "../frameworks"), "."), gosource.MainModule)
		own := lists.Filter(catalog.Rejections, func(r gosource.Rejection) bool { return len(needs(catalog, r)) > 0 })
		if len(own) == 0 {
			t.Fatal("no rejection has a comment")
		}
		wantRoutes(t, catalog, own)
	})
}

func wantRoutes(t *testing.T, catalog *gosource.Catalog, rejections []gosource.Rejection) {
	t.Helper()

	for _, rejection := range rejections {
		// The rows of a table share their line, and its comments.
		var got []string
		for _, other := range rejections {
			if other.Place == rejection.Place {
				got = append(got, lists.Map(other.Routes, spell)...)
			}
		}

		if want := needs(catalog, rejection); !slices.Equal(got, want) {
			t.Errorf("%s:\n got %s\nwant %s",
				at(rejection.File, rejection.Line), strings.Join(got, "\n     "), strings.Join(want, "\n     "))
		}
	}
}

// wantBlocks holds the guards in blocks.go to the `// behind` comments on the lines of their blocks.
func wantBlocks(t *testing.T, catalog *gosource.Catalog) {
	t.Helper()

	var got []string
	for _, rejection := range catalog.Rejections {
		if filepath.Base(rejection.File) != "blocks.go" || len(rejection.Routes) == 0 {
			continue
		}

		lines := strings.Split(catalog.Files[rejection.File], "\n")
		for _, guard := range rejection.Routes[0].Guards {
			comment := "nothing"
			if guard.Block != gosource.NoBlock {
				_, comment, _ = strings.Cut(lines[catalog.Blocks[guard.Block].Line-1], "// behind ")
			}
			got = append(got, guard.Tests[0].Path+": "+comment)
		}
	}

	want := []string{
		"spec.burner: the early return", "spec.shelves: the loop", "spec.shelves[*].name: the continue",
		"spec.heat: nothing", "spec.heat: the conjunction", "spec.fuel: the else", "spec.cone: the case",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}

	// The package of words leads to a rejection but has none, so it is built without counters.
	isInWords := func(block gosource.Place) bool { return strings.HasSuffix(block.Package, "words") }
	if slices.ContainsFunc(catalog.Blocks, isInWords) {
		t.Error("a block is in a package that has no counters")
	}
}

// needs returns the routes in the comments above a rejection. A line that starts with `and` goes on with the last.
func needs(catalog *gosource.Catalog, rejection gosource.Rejection) []string {
	lines := strings.Split(catalog.Files[rejection.File], "\n")[:rejection.Line-1]

	first := len(lines)
	for first > 0 && strings.HasPrefix(strings.TrimSpace(lines[first-1]), "//") {
		first--
	}

	var routes []string
	for _, line := range lines[first:] {
		if _, route, ok := strings.Cut(line, "// needs "); ok {
			routes = append(routes, route)
		} else if _, guard, ok := strings.Cut(line, "//   and "); ok {
			routes[len(routes)-1] += "; " + guard
		}
	}
	return routes
}

func spell(route gosource.Route) string {
	guards := lists.Map(route.Guards, func(guard gosource.Guard) string {
		return strings.Join(lists.Map(guard.Tests, spellTest), " | ")
	})
	head := strings.TrimSpace(route.Kind + " " + string(route.Operation))
	return strings.TrimSpace(head + ": " + strings.Join(guards, "; "))
}

func spellTest(test gosource.Test) string {
	var words []string
	if test.OfLength {
		words = append(words, "len")
	}
	words = append(words, spellField(test.Field), string(test.Want))
	if test.Want == gosource.Unknown {
		words[len(words)-1] = "read"
	}

	words = slices.Concat(words,
		lists.Map(test.Strings, func(s string) string { return fmt.Sprintf("%q", s) }),
		lists.Map(test.Numbers, func(n int64) string { return fmt.Sprint(n) }),
		lists.Map(test.Patterns, func(p string) string { return "/" + p + "/" }),
	)
	if test.Other != nil {
		words = append(words, spellField(*test.Other))
	}
	if test.Forms != nil {
		words = append(words, "as", strings.Join(test.Forms, ","))
	}
	if test.Calls != nil {
		words = append(words, "via", strings.Join(test.Calls, ","))
	}
	return strings.Join(words, " ")
}

func spellField(field gosource.Field) string {
	path := field.Path
	if field.Keys != nil {
		path += "{" + strings.Join(field.Keys, ",") + "}"
	}

	switch {
	case field.Old:
		return "old " + path
	case field.Request:
		return "request " + path
	case field.Sibling:
		return "sibling " + path
	}
	return path
}
