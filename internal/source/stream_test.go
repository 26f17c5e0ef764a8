package source

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/text/encoding/unicode"

	"github.com/unhook/unhook/internal/lists"
)

// tinyBatch is shorter than any item, so that each is a batch of its own.
const tinyBatch = 16

// streamed returns each object as placed does, and the mistakes.
func streamed(t *testing.T, input io.Reader, batchSize int) (objects, mistakes []string) {
	t.Helper()

	streamInBatches("in", input, batchSize, func(node Node, err error) bool {
		if err != nil {
			mistakes = append(mistakes, err.Error())
		} else {
			objects = append(objects, placed(t, node))
		}
		return true
	})
	return objects, mistakes
}

// placed returns an object's first and last line, and its JSON.
func placed(t *testing.T, node Node) string {
	t.Helper()

	raw, err := node.JSON()
	if err != nil {
		t.Fatal(err)
	}
	return fmt.Sprintf("%d-%d %s", node.Position().Line, node.LastLine(), raw)
}

const export = `# an export
apiVersion: v1
items:
- apiVersion: v1
  kind: A
  data:
    script: |
      ---
      items:
      - not an item
# between items

- apiVersion: v1
  items:
  - 1
  kind: B
-
  apiVersion: v1
  kind: C
kind: List
metadata:
  resourceVersion: ""
`

const (
	jsonItem = `{"apiVersion": "v1", "kind": "A", "text": "\\\"],{\\", "items": [1, 2]}`
	flowItem = "{apiVersion: v1, kind: A}"
	yamlItem = "- " + flowItem + "\n"
	block    = "apiVersion: v1\nkind: B\n"
)

var shapes = []struct{ name, text string }{
	{"a List as kubectl prints it", export},
	{"two Lists and a document", export + "---\n" + block + "--- # more\n" + export},
	{"indented items", "kind: List\nitems: # all\n  " + yamlItem + "  - apiVersion: v1\n    kind: B"},
	{"quoted keys", "\"items\":\n" + yamlItem + yamlItem + "\"kind\": List\n"},
	{"a bare list", yamlItem + yamlItem},
	{"empty documents", "%YAML 1.1\n---\n" + block + "...\n---\n---\n# nothing\n---\n" + flowItem + "\n---"},
	{"a version before each document", strings.Repeat("%YAML 1.1\n---\n"+block+"...\n", 2)},
	{"a document on its marker's line", "--- " + flowItem + "\n--- " + flowItem + "\n"},
	{"a list that is not items", block + "rules:\n- a\n- b\n"},
	{"a very long line", "items:\n" + yamlItem + "# " + strings.Repeat("x", 50_000) + "\n" + yamlItem + "kind: List"},
	{"indented JSON", "\n{\n \"items\": [\n  " + jsonItem + ",\n  " + jsonItem + "\n ],\n \"kind\": \"List\"\n}\n"},
	{"JSON on one line", `{"apiVersion":"v1","items":[` + jsonItem + "," + jsonItem + `],"kind":"List"}`},
	{"a JSON List with no items", `{"apiVersion":"v1","items":[],"kind":"List"} [` + jsonItem + "]"},
	{"JSON whose items are a map", `{"apiVersion":"v1","items":{"items":[1,2]},"kind":"A"}`},
	{"a JSON array", "[" + jsonItem + "\n,\n" + jsonItem + "]"},
	{"JSON lines", `{"apiVersion":"v1","kind":"A"}` + "\n" + `{"apiVersion":"v1","kind":"B"}` + "\n"},
	{"JSON between YAML", block + "---\n" + `{"apiVersion":"v1","kind":"B"}` + " # why\n---\n" + block},
	{"YAML that starts as JSON does", `{"kind": A, "apiVersion": "v1"}` + "\n---\n" + block},
}

func TestStreamReadsWhatTheParserReads(t *testing.T) {
	for _, shape := range shapes {
		t.Run(shape.name, func(t *testing.T) {
			documents, err := Parse("in", []byte(shape.text))
			if err != nil {
				t.Fatal(err)
			}
			nodes, err := Objects(documents)
			if err != nil || len(nodes) == 0 {
				t.Fatalf("the parser found %d objects: %v", len(nodes), err)
			}
			want := lists.Map(nodes, func(node Node) string { return placed(t, node) })

			for name, saved := range savings(t, shape.text) {
				for _, size := range []int{tinyBatch, 100, batchSize} {
					got, mistakes := streamed(t, iotest.HalfReader(strings.NewReader(saved)), size)
					if len(mistakes) > 0 || !slices.Equal(got, want) {
						t.Errorf("%s, in batches of %d: %q\n got %q\nwant %q", name, size, mistakes, got, want)
					}
				}
			}
		})
	}
}

// savings returns text as editors and shells save it.
func savings(t *testing.T, text string) map[string]string {
	t.Helper()

	crlf := strings.ReplaceAll(text, "\n", "\r\n")
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf)
	if err != nil {
		t.Fatal(err)
	}
	return map[string]string{"UTF-8": text, "BOM": "\ufeff" + text, "CRLF": crlf, "UTF-16": utf16}
}

func TestStreamKeepsAnObjectWithItemsWhole(t *testing.T) {
	got, mistakes := streamed(t, strings.NewReader("apiVersion: v1\nitems:\n- a\n- b\nkind: Basket\n"), batchSize)

	want := []string{`1-5 {"apiVersion":"v1","items":["a","b"],"kind":"Basket"}`}
	if len(mistakes) > 0 || !slices.Equal(got, want) {
		t.Errorf("got %q and %q, want %q", got, mistakes, want)
	}
}

func TestStreamPlacesMistakes(t *testing.T) {
	const (
		yamlList = "items:\n" + yamlItem + yamlItem
		jsonList = "{\"items\": [\n" + jsonItem + ",\n" + jsonItem
	)

	for _, test := range []struct {
		name, input, want string
		objects           int
	}{
		{"a broken item", yamlList + "- apiVersion: v1: kind\n" + yamlItem + "kind: List", "in:4: not valid YAML", 3},
		{"no kind", yamlList + "- {apiVersion: v1}\nkind: List\n", "in:4: this is not a Kubernetes object", 2},
		{"a later document", yamlItem + "---\n\na: b\n\tc: d\n", "in:5: a tab indents", 1},
		{"right after the items", yamlList + "kind: a: List\n", "in:4: not valid YAML", 2},
		{"later after the items", yamlList + "kind: List\nmetadata: a: b\n", "in:5: not valid YAML", 2},
		{"an alias to an earlier batch", "- &a " + flowItem + "\n- *a\n", "far back in a long list", 1},
		{"YAML cut short", "apiVersion: v1\n" + yamlList, "in:1: these items are in no List", 2},
		{"JSON cut short", jsonList + ",\n" + jsonItem[:20], "in:4: the JSON ends in the middle", 2},
		{"JSON cut short after an item", jsonList, "in:3: the JSON ends in the middle", 2},
		{"JSON cut short after the items", jsonList + "],", "in:3: the JSON ends in the middle", 2},
		{"JSON with no kind", jsonList + "]}", "in:1: these items are in no List", 2},
		{"a broken JSON item", jsonList + ",\n{\"a\":\n\n oops}]}", "in:6: not valid JSON", 2},
		{"a missing comma", jsonList + "\n" + jsonItem + "]}", "in:4: not valid JSON", 2},
		{"items twice", jsonList + "],\n\"items\": [], \"kind\": \"List\"}", `in:4: duplicate key "items"`, 2},
		{"binary", "\x00\x01\x02", "in:1: this is not UTF-8", 0},
	} {
		t.Run(test.name, func(t *testing.T) {
			objects, mistakes := streamed(t, strings.NewReader(test.input), tinyBatch)
			if len(objects) != test.objects || len(mistakes) != 1 || !strings.Contains(mistakes[0], test.want) {
				t.Errorf("got %d objects and %q, want %d and %q", len(objects), mistakes, test.objects, test.want)
			}
		})
	}
}

func TestStreamReportsAFailedRead(t *testing.T) {
	for name, text := range map[string]string{
		"at once": "", "in YAML": block, "in JSON": `{"items": [` + jsonItem, "between documents": jsonItem + "\n",
	} {
		input := io.MultiReader(strings.NewReader(text), iotest.ErrReader(io.ErrClosedPipe))

		_, mistakes := streamed(t, input, tinyBatch)
		if len(mistakes) == 0 || !strings.Contains(mistakes[len(mistakes)-1], io.ErrClosedPipe.Error()) {
			t.Errorf("%s: got %q", name, mistakes)
		}
	}
}

// endless repeats an item, and counts the bytes that were taken.
type endless struct {
	item  string
	taken int
}

func (e *endless) Read(buffer []byte) (int, error) {
	n := copy(buffer, e.item[e.taken%len(e.item):])
	e.taken += n
	return n, nil
}

func TestStreamReadsNoFurtherThanABatchAhead(t *testing.T) {
	const batch, items = 64 << 10, 200
	text := `"` + strings.Repeat("x", 4000) + `"`
	object := `{"apiVersion":"v1","kind":"A","text":` + text + "}"

	for _, test := range []struct{ name, head, item string }{
		{"a YAML List", "apiVersion: v1\nitems:\n", "- apiVersion: v1\n  kind: A\n  text: " + text + "\n"},
		{"YAML documents", "", "---\n" + block + "text: " + text + "\n"},
		{"a JSON List", `{"apiVersion":"v1","items":[`, object + ","},
		{"JSON lines", "", object + "\n"},
	} {
		t.Run(test.name, func(t *testing.T) {
			input, seen := &endless{item: test.item}, 0
			whole := io.MultiReader(strings.NewReader(test.head), input)

			streamInBatches("in", whole, batch, func(_ Node, err error) bool {
				seen++
				if ahead := input.taken - seen*len(test.item); err != nil || ahead > 2*batch {
					t.Fatalf("at item %d, %d bytes were read ahead: %v", seen, ahead, err)
				}
				return seen < items
			})

			if seen != items {
				t.Errorf("read %d items", seen)
			}
		})
	}
}

func TestStreamRefusesAnEndlessObject(t *testing.T) {
	_, mistakes := streamed(t, &endless{item: strings.Repeat("x", 4096)}, batchSize)
	if len(mistakes) != 1 || !strings.Contains(mistakes[0], "in:1: no object ends within 64 MiB") {
		t.Errorf("got %q", mistakes)
	}
}

// FuzzStream holds that input which streams with no mistake gives the objects that the parser finds in it, if any.
func FuzzStream(f *testing.F) {
	for _, shape := range shapes {
		f.Add(lists.First([]byte(shape.text), 1000))
	}

	f.Fuzz(func(t *testing.T, data []byte) {
		count, failed := 0, false
		streamInBatches("in", bytes.NewReader(data), tinyBatch, func(_ Node, err error) bool {
			count, failed = count+1, err != nil
			return !failed
		})

		documents, parseErr := Parse("in", data)
		objects, err := Objects(documents)
		if !failed && parseErr == nil && err == nil && count != len(objects) {
			t.Fatalf("streamed %d objects of %d", count, len(objects))
		}
	})
}
