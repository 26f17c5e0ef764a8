package source

import (
	"strings"
	"testing"
)

func TestEveryFormOfAPageIsTold(t *testing.T) {
	list := func(metadata, item string) string {
		return `{"apiVersion": "v1", "items": [` + item + `], "kind": "List", "metadata": {` + metadata + `}}`
	}
	const object = `{"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "a"}}`
	page := list(`"continue": "x"`, object)

	for name, test := range map[string]struct {
		input string
		want  int
	}{
		"a token":           {page, 1},
		"a count":           {list(`"remainingItemCount": 4`, object), 1},
		"both":              {list(`"continue": "x", "remainingItemCount": 4`, object), 1},
		"a page in a List":  {list("", page), 1},
		"pages in an array": {"[" + page + ",\n" + page + "]", 2},
		"a page in YAML":    {"kind: List\nitems:\n- " + page + "\n", 1},
		"the last page":     {list(`"continue": "", "remainingItemCount": 0`, object), 0},
		"nulls":             {list(`"continue": null, "remainingItemCount": null`, object), 0},
	} {
		t.Run(name, func(t *testing.T) {
			for _, size := range []int{batchSize, 1} {
				got := 0
				streamInBatches("in", strings.NewReader(test.input), size, func(_ Node, err error) bool {
					if err != nil && strings.Contains(err.Error(), onePage) {
						got++
					}
					return true
				})
				if got != test.want {
					t.Errorf("in batches of %d bytes, %d pages were told, want %d", size, got, test.want)
				}
			}
		})
	}
}
