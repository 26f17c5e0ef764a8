package scan_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/unhook/unhook/internal/gosource"
)

// TestATangleLosesOnlyRoutes has 3^40 ways to a rejection, and as many to each condition's truth.
func TestATangleLosesOnlyRoutes(t *testing.T) {
	const levels = 40

	var text strings.Builder
	text.WriteString(program(`"encoding/json"`, "start()") + `
type node struct { A, B, C *node; N int }

var review struct{ Request struct{ Object json.RawMessage } }

func start() error {
	var n node
	_ = json.Unmarshal(review.Request.Object, &n)
	if n.N == 1 {
		return errors.New("near")
	}
	return check0(&n)
}
`)
	for i := range levels {
		text.WriteString(strings.NewReplacer("THIS", fmt.Sprint(i), "NEXT", fmt.Sprint(i+1)).Replace(`
func isTHIS(n *node) bool { return isNEXT(n.A) && !isNEXT(n.B) || isNEXT(n.C) }

func checkTHIS(n *node) error {
	if isTHIS(n) {
		return errors.Join(checkNEXT(n.A), checkNEXT(n.B))
	}
	return checkNEXT(n.C)
}
`))
	}
	fmt.Fprintf(&text, `
func is%[1]d(n *node) bool { return n.N > 1 }

func check%[1]d(n *node) error {
	if n.N == 2 {
		return errors.New("far")
	}
	return nil
}
`, levels)

	dir := write(t, map[string]string{"go.mod": "module example.com/app\n\ngo 1.22\n", "main.go": text.String()})
	rejections := read(t, command(dir, "."), gosource.MainModule).Rejections

	var messages []string
	for _, rejection := range rejections {
		messages = append(messages, rejection.Message)
	}
	if want := []string{"own rule", "near", "far"}; !slices.Equal(messages, want) {
		t.Fatalf("got the rejections %q, want %q", messages, want)
	}
	if routes := rejections[1].Routes; len(routes) != 1 || spell(routes[0]) != ": n equal 1" {
		t.Errorf("the near one has the routes %+v", routes)
	}
}
