package source_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	kubeyaml "sigs.k8s.io/yaml"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/source"
)

// toJSON returns the documents of a file, one to a line.
func toJSON(name, text string) (string, error) {
	documents, err := source.Parse(name, []byte(text))
	if err != nil {
		return "", err
	}

	var lines []string
	for _, document := range documents {
		raw, err := document.JSON()
		if err != nil {
			return "", err
		}
		lines = append(lines, string(raw))
	}
	return strings.Join(lines, "\n"), nil
}

// agreeWithKubectl compares what both can read, and reports whether both could or neither.
func agreeWithKubectl(t *testing.T, text string) bool {
	t.Helper()

	want, theirErr := kubeyaml.YAMLToJSON([]byte(text))
	got, ourErr := toJSON("f.yaml", text)
	if theirErr != nil || ourErr != nil {
		return theirErr != nil && ourErr != nil
	}

	if !jsonval.Equal(jsonval.ValueOf([]byte(got)), jsonval.ValueOf(want)) {
		t.Errorf("%q reads as %s, and to kubectl as %s", text, got, want)
	}
	return true
}

func TestScalarsMeanWhatTheyMeanToKubectl(t *testing.T) {
	scalars := append(strings.Fields(`
		y Y yes Yes YES n no NO on On off OFF true True TRUE tRUE false ~ null Null NULL nULL
		0 -0 +1 010 08 0o17 0x1F 0b101 -0b11 1_000 1.0 1. .5 -.5 1e3 1E+3 1e-7 1e400 1.30 0.10
		1:30 190:20:30 3.14159265358979 9223372036854775807 9223372036854775808 18446744073709551616
		.inf -.inf .nan .NaN 100m 1Gi 10% 1,000 --- ... = -x ?x
		2024-01-02 2024-01-02T03:04:05Z 12345e6 0123456789 "yes" '010' "\u00e9\x41\e" "<<" é`),
		"!!str 1", "!!int '2'", "!!float 3", "!!bool yes", "!!null ''", "!!binary aGk=", "!mine 1",
		"2001-12-14 21:59:43", "a # b", "1 000",
	)

	for _, scalar := range scalars {
		for _, form := range []string{"k: %s", "k: [%s ]", "k:\n  - &a %s\n  - *a"} {
			if text := fmt.Sprintf(form, scalar); !agreeWithKubectl(t, text) {
				t.Errorf("only one of unhook and kubectl reads %q", text)
			}
		}

		// An odd key may be refused by one alone, but must not be misread.
		agreeWithKubectl(t, "k:\n  "+scalar+" : v")
	}
}

func TestBlocksAndMergesMeanWhatTheyMeanToKubectl(t *testing.T) {
	for name, text := range map[string]string{
		"a literal block":        "k: |\n  a\n  b\n",
		"a folded number":        "k: >-\n  1\n",
		"text on several lines":  "k: a\n  b\n\n  c",
		"no value":               "k:",
		"a key below a merge":    "a: &a {x: 1, y: 1}\nb: {<<: *a, x: 2}",
		"a key above a merge":    "a: &a {x: 1}\nb: {x: 2, <<: *a}",
		"a merge of two":         "a: &a {x: 1}\nb: &b {x: 2, z: 2}\nc: {<<: [*a, *b]}",
		"a merge of a merge":     "a: &a {x: 1}\nb: &b {<<: *a}\nc: {<<: *b}",
		"the merge key as value": "k: <<",
	} {
		if !agreeWithKubectl(t, text) {
			t.Errorf("%s: only one of unhook and kubectl reads %q", name, text)
		}
	}
}

func TestRandomScalarsMeanWhatTheyMeanToKubectl(t *testing.T) {
	pieces := strings.Split("0|1|7|9|00|.|-|+|_|e|E|x|o|b|:| |T|Z|y|no|inf|nan|null|~|,|2024-01-02", "|")
	random := rand.New(rand.NewPCG(1, 2))

	compared := 0
	for range 4000 {
		scalar := ""
		for range 1 + random.IntN(5) {
			scalar += pieces[random.IntN(len(pieces))]
		}
		if agreeWithKubectl(t, "k: "+scalar) && agreeWithKubectl(t, "k:\n  "+scalar+": v") {
			compared++
		}
	}

	if compared < 3600 {
		t.Errorf("only %d were compared", compared)
	}
}

// Only JSON keeps the spelling of 1.0, which shows how each text was read.
func TestTheTextDecidesBetweenJSONAndYAML(t *testing.T) {
	longKey := `{"` + strings.Repeat("k", 2000) + `":null}`

	for _, test := range []struct{ name, text, want string }{
		{"JSON with tabs", "\n{\n\t\"a\": [1.0, 1e3]}", `{"a":[1.0,1e3]}`},
		{"JSON lines", "{\"a\": 1.0}\n[\"yes\"]\n", "{\"a\":1.0}\n[\"yes\"]"},
		{"JSON's escapes", `["\ud83d\udd25", "\/"]`, `["🔥","/"]`},
		{"a line separator in JSON", "[\"x\u0085y\"]", "[\"x\u0085y\"]"},
		{"a key too long for YAML", longKey, longKey},
		{"YAML with a bare key", `{"a": 1.0, b: 2}`, `{"a":1,"b":2}`},
		{"YAML with a last comma", `[1.0,]`, `[1]`},
		{"YAML with a comment", `[1.0] # why`, `[1]`},
		{"YAML documents", "[1.0]\n---\n[2.0]", "[1]\n[2]"},
		{"YAML that starts with a string", `"a": 1.0`, `{"a":1}`},
		{"YAML that is a number", `1.0`, `1`},
		{"nothing", " \n", ""},
	} {
		for _, file := range []string{"f.json", "f.yaml"} {
			if got, err := toJSON(file, test.text); err != nil || got != test.want {
				t.Errorf("%s, in %s: got %s, %v; want %s", test.name, file, got, err, test.want)
			}
		}
	}
}

// bomb returns 30 levels, each of which repeats the one before nine times in the given form.
func bomb(form string) string {
	text := "l0: &l0 {k: lol}\n"
	for i := 1; i < 30; i++ {
		text += fmt.Sprintf("l%d: &l%d "+form+"\n", i, i, strings.Repeat(fmt.Sprintf("*l%d, ", i-1), 9))
	}
	return text
}

func nested(depth int, inner string) string {
	return strings.Repeat("[", depth) + inner + strings.Repeat("]", depth)
}

func TestMistakesNameTheirLineAndCause(t *testing.T) {
	const (
		helm    = ":2: this looks like an unrendered Helm template"
		tooDeep = "nested deeper than the limit of 200"
		tooMuch = "aliases expand to more than the limit of 64 MiB"
	)

	for _, test := range []struct{ file, text, want string }{
		{"tab.yaml", "a:\n\tb: 1\n", ":2: a tab indents this line"},
		{"tab after value.yaml", "a:\n  b: 1\n\tc: 2\n", ":3: a tab indents this line"},
		{"tab after script.yaml", "a: |\n  x\n  \ty\nb:\n\t- c\n", ":5: a tab indents this line"},
		{"innocent tab.yaml", "a: |\n  x\n  \ty\nb: @c\n", ":4: not valid YAML"},
		{"helm block.yaml", "a: 1\n{{- if .Values.on }}\nb: 2\n{{- end }}\n", helm},
		{"helm value.yaml", "a: 1\nb: {{ .Values.b }}\n", helm},
		{"helm include.yaml", "a:\n  b: {{ include \"x\" . }}-c\n", helm},
		{"conflict.yaml", "a: 1\n<<<<<<< HEAD\nb: 1\n=======\nb: 2\n>>>>>>> main\n", ":2: a merge conflict"},
		{"fence.yaml", "```yaml\na: 1\n```\n", ":1: this is a Markdown code fence"},
		{"no-break space.yaml", "a: 1\nb:\u00a02\nc: 3\n", ":2: this line has a no-break space"},
		{"no anchor.yaml", "a: 1\n# *pool\nb: *pool\n", ":3: no anchor &pool"},
		{"control.yaml", "a: 1\nb: \x1b[0m\n", ":2: this line holds a control character"},
		{"latin-1.yaml", "a: 1\nb: caf\xe9\n", ":2: this is not UTF-8 text"},
		{"latin-1 with BOM.yaml", "\ufeffa: 1\nb: caf\xe9\n", ":2: this is not UTF-8 text"},
		{"UTF-16, no BOM.yaml", "a\x00:\x00 \x001\x00", ":1: this is not UTF-8 text"},
		{"duplicate.yaml", "a: 1\nb: 2\n'a': 3\n", `:3: duplicate key "a", first on line 1`},
		{"duplicate.json", "{\"a\": 1,\n\"a\": 2}", `:2: duplicate key "a", first on line 1`},
		{"comma.json", "{\n\t\"a\": \"x\"\n\t\"b\": 2\n}", ":3: not valid JSON"},
		{"third line.json", "{\"a\": 1}\n{\"a\": 2}\n{\"a\" 3}\n", ":3: not valid JSON"},
		{"cut short.json", "{\n\"a\": [1,\n", ":2: not valid JSON: unexpected end"},
		{"bad merge.yaml", "a: 1\nb: {<<: 3}\n", ":2: << takes a map"},
		{"infinity.yaml", "a: 1\nb: .inf\n", `:2: ".inf" has no JSON form`},
		{"own anchor.yaml", "a: 1\nb: &b [*b]\n", ":2: the alias *b is inside its own anchor"},
		{"alias bomb.yaml", bomb("[%s]"), tooMuch},
		{"merge bomb.yaml", bomb("{<<: [%s]}"), tooMuch},
		{"deep.yaml", "a: " + nested(300, ""), ":1: " + tooDeep},
		{"deep.json", nested(300, ""), ":1: " + tooDeep},
		{"bottomless.json", strings.Repeat("[", 100_000), ":1: " + tooDeep},
		{"deep by alias.yaml", "a: &a " + nested(150, "") + "\nb: " + nested(150, "*a"), ":2: " + tooDeep},
		{"large.yaml", strings.Repeat("#", source.MaxFileSize+1), ": larger than the limit of 64 MiB"},
		{"dense.json", nested(1, strings.Repeat("1,", source.MaxValues)+"1"), ": more than the limit of 5 million"},
	} {
		t.Run(test.file, func(t *testing.T) {
			_, err := toJSON(test.file, test.text)
			if source.PositionOf(err).File != test.file || !strings.Contains(err.Error(), test.want) {
				t.Errorf("got %.200v, want %q", err, test.want)
			}
		})
	}
}

func TestObjectsOpensLists(t *testing.T) {
	documents, err := source.Parse("f.yaml", []byte(`# nothing
---
---
{apiVersion: v1, kind: List, items: [{apiVersion: v1, kind: A}, {kind: BList, items: [{apiVersion: v1, kind: B}]}]}
---
{apiVersion: v1, kind: List, items: null}
---
{apiVersion: v1, kind: AllowList}
---
replicas: 2
`))
	if err != nil {
		t.Fatal(err)
	}

	objects, err := source.Objects(documents)

	kinds := lists.Map(objects, func(object source.Node) string { return object.Get("kind").Text() })
	if fmt.Sprint(kinds) != "[A B AllowList]" {
		t.Errorf("got the kinds %v", kinds)
	}
	if err == nil || !strings.HasPrefix(err.Error(), "f.yaml:10: this is not a Kubernetes object") {
		t.Errorf("got %v", err)
	}
}

// FuzzParse holds that what is read is JSON, and reads the same again.
func FuzzParse(f *testing.F) {
	f.Add("a: &a {x: [1, yes, ~]}\nb: {<<: *a}\n---\n- |\n  t\n")
	f.Add(`{"a": [1.0, "\ud83d\udd25"]}`)
	f.Add("\xff\xfea\x00:\x00 \x001\x00")
	f.Add("a: !!binary aGk=\n{{ .x }}")

	f.Fuzz(func(t *testing.T, text string) {
		documents, err := source.Parse("f.json", []byte(text))
		if err != nil && source.PositionOf(err).File == "" {
			t.Fatalf("%v names no file", err)
		}

		for _, document := range documents {
			raw, err := document.JSON()
			if err != nil {
				continue
			}
			if !json.Valid(raw) {
				t.Fatalf("%s is not JSON", raw)
			}

			list := "[" + string(raw) + "]"
			again, err := toJSON("f.json", list)
			if err != nil && strings.Contains(err.Error(), "limit") {
				continue // the list is one level deeper, and aliases are spelled out
			}
			if !jsonval.Equal(jsonval.ValueOf([]byte(again)), jsonval.ValueOf([]byte(list))) {
				t.Fatalf("%s reads back as %s, %v", list, again, err)
			}
		}
	})
}
