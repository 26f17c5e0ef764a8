package jsonval_test

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	"github.com/unhook/unhook/internal/jsonval"
)

// describe writes each change as "path: left right", with - for a value that is absent and + on a side that adds.
func describe(changes []jsonval.Change) string {
	var lines []string
	for _, change := range changes {
		mark := map[jsonval.Side]string{change.Added: "+"}
		left, right := cmp.Or(string(change.Left), "-"), cmp.Or(string(change.Right), "-")
		lines = append(lines, fmt.Sprintf("%s: %s %s", change.Path, mark[jsonval.Left]+left, mark[jsonval.Right]+right))
	}
	return strings.Join(lines, "; ")
}

func TestDiff(t *testing.T) {
	for _, test := range []struct{ name, left, right, sent, want string }{
		{"one number in two spellings", `{"a":10}`, `{"a":10.0}`, `{}`, ``},
		{"another value", `{"a":1,"b":1}`, `{"a":2,"b":1}`, `{}`, `a: 1 2`},
		{"a default on the left", `{"a":1}`, `{}`, `{}`, `a: +1 -`},
		{"a default in place of null", `{}`, `{"a":1}`, `{"a":null}`, `a: - +1`},
		{"a field that was sent and lost", `{"a":1}`, `{}`, `{"a":1}`, `a: 1 -`},
		{"null is not absent", `{"a":null}`, `{}`, `{}`, `a: +null -`},
		{"empty is not absent", `{"a":{}}`, `{}`, `{}`, `a: +{} -`},
		{"empty is not null", `{"a":[]}`, `{"a":null}`, `{}`, `a: [] null`},
		{"a new map, leaf by leaf", `{}`, `{"a":{"x.y":1,"b":2}}`, `{}`, `a.b: - +2; a[x.y]: - +1`},
		{"item by item", `[{"b":1},{"c":1}]`, `[{},{}]`, `[{},{"c":1}]`, `[0].b: +1 -; [1].c: 1 -`},
		{"items in another order", `[1,2]`, `[2,1]`, `[1,2]`, `[0]: 1 2; [1]: 2 1`},
		{"an item put in", `{"a":[1]}`, `{"a":[0,1]}`, `{"a":[1]}`, `a: [1] +[0,1]`},
		{"a sent item repeated", `{"a":[1,1]}`, `{"a":[1]}`, `{"a":[1]}`, `a: +[1,1] [1]`},
		{"an item lost", `{"a":[1,2]}`, `{"a":[1]}`, `{"a":[1,2]}`, `a: [1,2] [1]`},
		{"one of two equal items lost", `{"a":[1,1]}`, `{"a":[1]}`, `{"a":[1,1]}`, `a: [1,1] [1]`},
		{"a defaulted item lost", `[{"b":1,"c":2},3]`, `[3]`, `[{"b":1}]`, `: [{"b":1,"c":2},3] [3]`},
		{"an item put in and one changed", `{"a":[1,2]}`, `{"a":[3]}`, `{}`, `a: [1,2] [3]`},
		{"nothing stored on one side", `{"a":1}`, ``, `{"a":1}`, `a: 1 -`},
	} {
		t.Run(test.name, func(t *testing.T) {
			got := describe(jsonval.Diff([]byte(test.left), []byte(test.right), []byte(test.sent)))
			if got != test.want {
				t.Errorf("got %s, want %s", got, test.want)
			}
		})
	}
}

func TestLacking(t *testing.T) {
	for _, test := range []struct{ name, expected, stored, want string }{
		{"more may be stored", `{"a":[{"b":1}]}`, `{"a":[{"b":1.0,"c":2}],"d":3}`, ``},
		{"another value", `{"a":{"b":1}}`, `{"a":{"b":"1"}}`, `a.b: 1 "1"`},
		{"a missing map, leaf by leaf", `{"a":{"b":1,"c":null}}`, `{}`, `a.b: 1 -`},
		{"an empty map must be there", `{"a":{}}`, `{}`, `a: {} -`},
		{"null asks for nothing", `{"a":null,"b":null,"c":null}`, `{"b":null,"c":0}`, `c: - 0`},
		{"a longer list", `{"a":[1]}`, `{"a":[1,2]}`, `a: [1] [1,2]`},
		{"another item", `{"a":[1,2]}`, `{"a":[1,3]}`, `a[1]: 2 3`},
		{"nothing is stored", `{"a":1}`, ``, `a: 1 -`},
	} {
		t.Run(test.name, func(t *testing.T) {
			if got := describe(jsonval.Lacking([]byte(test.expected), []byte(test.stored))); got != test.want {
				t.Errorf("got %s, want %s", got, test.want)
			}
			if has := jsonval.Has(value(t, test.stored), value(t, test.expected)); has != (test.want == "") {
				t.Errorf("Has gives %t", has)
			}
		})
	}
}
