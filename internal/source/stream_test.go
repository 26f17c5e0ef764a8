package source

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/text/encoding/unicode"
)

// streamed returns "line JSON" for each object, and the mistakes.
func streamed(t *testing.T, input io.Reader, batch int) (objects, mistakes []string) {
	t.Helper()
	streamInBatches("in", input, batch, func(node Node, err error) bool {
		if err != nil {
			mistakes = append(mistakes, err.Error())
		} else {
			objects = append(objects, placed(t, node))
		}
		return true
	})
	return objects, mistakes
}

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

const item = `{"apiVersion": "v1", "kind": "A", "text": "\\\"],{\\", "items": [1, 2]}`

var shapes = map[string]string{
	"a List as kubectl prints it": export,
	"two Lists and a document":    export + "---\napiVersion: v1\nkind: D\n--- # more\n" + export,
	"indented items":              "kind: List\napiVersion: v1\nitems: # all\n  - {apiVersion: v1, kind: A}\n  - apiVersion: v1\n    kind: B",
	"a bare list":                 "- {apiVersion: v1, kind: A}\n- {apiVersion: v1, kind: B}\n",
	"empty documents":             "%YAML 1.1\n---\napiVersion: v1\nkind: A\n...\n---\n---\n# nothing\n---\n{apiVersion: v1, kind: B}\n---",
	"a list that is not items":    "apiVersion: v1\nkind: A\nrules:\n- a\n- b\n",
	"indented JSON":               "\n{\n \"apiVersion\": \"v1\",\n \"items\": [\n  " + item + ",\n  " + item + ",\n  " + item + "\n ],\n \"kind\": \"List\"\n}\n",
	"JSON on one line":            `{"apiVersion":"v1","items":[` + item + "," + item + `],"kind":"List"}`,
	"a JSON array":                "[" + item + ",\n" + item + "]",
	"JSON lines":                  `{"apiVersion":"v1","kind":"A"}` + "\n" + `{"apiVersion":"v1","kind":"B"}` + "\n",
	"JSON between YAML":           "apiVersion: v1\nkind: A\n---\n" + `{"apiVersion":"v1","kind":"B"}` + " # why\n---\napiVersion: v1\nkind: C\n",
	"a very long line":            "items:\n- {apiVersion: v1, kind: A, text: " + strings.Repeat("x", 200_000) + "}\n- {apiVersion: v1, kind: B}\nkind: List\n",
}

func TestStreamReadsWhatTheParserReads(t *testing.T) {
	encodings := map[string]func(string) string{
		"UTF-8": func(text string) string { return text },
		"BOM":   func(text string) string { return "\ufeff" + text },
		"CRLF":  func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") },
		"UTF-16": func(text string) string {
			encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(text, "\n", "\r\n"))
			return encoded
		},
	}
	for shape, text := range shapes {
		documents, err := Parse("in", []byte(text))
		if err != nil {
			t.Fatal(shape, err)
		}
		nodes, err := Objects(documents)
		if err != nil || len(nodes) == 0 {
			t.Fatal(shape, err)
		}
		var want []string
		for _, node := range nodes {
			want = append(want, placed(t, node))
		}
		for encoding, encode := range encodings {
			for _, batch := range []int{16, 100, batchSize} {
				got, mistakes := streamed(t, iotest.HalfReader(strings.NewReader(encode(text))), batch)
				if len(mistakes) > 0 || !slices.Equal(got, want) {
					t.Errorf("%s, %s, batches of %d:\n got %.300q\nwant %.300q\nmistakes %q", shape, encoding, batch, got, want, mistakes)
				}
			}
		}
	}
}

func TestStreamKeepsAnObjectWithItemsWhole(t *testing.T) {
	got, mistakes := streamed(t, strings.NewReader("apiVersion: v1\nitems:\n- a\n- b\nkind: Basket\n"), batchSize)
	if want := []string{`1-5 {"apiVersion":"v1","items":["a","b"],"kind":"Basket"}`}; len(mistakes) > 0 || !slices.Equal(got, want) {
		t.Errorf("got %q and %q, want %q", got, mistakes, want)
	}
}

func TestStreamPlacesMistakes(t *testing.T) {
	const good = "- {apiVersion: v1, kind: A}\n"
	for name, test := range map[string]struct {
		input, want string
		objects     int
	}{
		"a broken item":    {"items:\n" + good + good + "- apiVersion: v1: kind\n" + good + "kind: List\n", "in:4: not valid YAML", 3},
		"no kind":          {"items:\n" + good + "- {apiVersion: v1}\nkind: List\n", "in:3: this is not a Kubernetes object", 1},
		"a later document": {good + "---\n\na: b\n\tc: d\n", "in:5: a tab indents", 1},
		"after the items":  {"items:\n" + good + good + "kind: List\nmetadata: a: b\n", "in:5: not valid YAML", 2},
		"YAML cut short":   {"apiVersion: v1\nitems:\n" + good + good, "in:1: these items are in no List", 2},
		"JSON cut short":   {`{"items": [` + item + ",\n" + item[:20], "in:2: the JSON ends in the middle", 1},
		"binary":           {"\x00\x01\x02", "in:1: this is not UTF-8", 0},
	} {
		objects, mistakes := streamed(t, strings.NewReader(test.input), 16)
		if len(objects) != test.objects || len(mistakes) != 1 || !strings.HasPrefix(mistakes[0], test.want) {
			t.Errorf("%s: got %d objects and %q, want %d and %q", name, len(objects), mistakes, test.objects, test.want)
		}
	}
}

func TestStreamReportsAFailedRead(t *testing.T) {
	_, mistakes := streamed(t, io.MultiReader(strings.NewReader("apiVersion: v1\nkind: A\n"), iotest.ErrReader(io.ErrClosedPipe)), batchSize)
	if len(mistakes) != 1 || !strings.Contains(mistakes[0], io.ErrClosedPipe.Error()) {
		t.Errorf("got %q", mistakes)
	}
}

// endless repeats an item, and counts the bytes that were taken.
type endless struct {
	item  string
	taken int
}

func (e *endless) Read(p []byte) (int, error) {
	n := copy(p, e.item[e.taken%len(e.item):])
	e.taken += n
	return n, nil
}

func TestStreamReadsNoFurtherThanABatchAhead(t *testing.T) {
	text, _ := json.Marshal(strings.Repeat("x", 4000))
	for head, item := range map[string]string{
		"apiVersion: v1\nitems:\n":     "- apiVersion: v1\n  kind: A\n  text: " + string(text) + "\n",
		`{"apiVersion":"v1","items":[`: `{"apiVersion":"v1","kind":"A","text":` + string(text) + "},",
	} {
		input, seen := &endless{item: item}, 0
		streamInBatches("in", io.MultiReader(strings.NewReader(head), input), batchSize, func(_ Node, err error) bool {
			if seen++; err != nil || input.taken-seen*len(item) > 2*batchSize {
				t.Fatalf("at item %d, %d bytes were read: %v", seen, input.taken, err)
			}
			return seen < 2000
		})
		if seen != 2000 {
			t.Errorf("%q: read %d items", head, seen)
		}
	}
}
