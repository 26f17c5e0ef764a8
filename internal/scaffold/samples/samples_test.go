package samples_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/scaffold/samples"
)

type files map[string]string

// find returns the kilns in a project.
func find(project files) []samples.Sample {
	tree := fstest.MapFS{}
	for name, content := range project {
		tree[name] = &fstest.MapFile{Data: []byte(content)}
	}

	kind := schema.GroupKind{Group: "pottery.example.com", Kind: "Kiln"}
	return samples.Find(tree, []schema.GroupKind{kind})[kind]
}

// kiln returns four lines of YAML.
func kiln(name, spec string) string {
	return fmt.Sprintf("apiVersion: pottery.example.com/v1\nkind: Kiln\nmetadata: {name: %s}\nspec: %s\n", name, spec)
}

func fenced(language, text string) string { return "```" + language + "\n" + text + "```\n" }

func indented(text string) string { return "   " + strings.ReplaceAll(text, "\n", "\n   ") + "\n" }

func TestWhereSamplesAreFound(t *testing.T) {
	const asJSON = `{"apiVersion": "pottery.example.com/v1", "kind": "Kiln", "metadata": {"name": "a"}}` + "\n"
	a, b := kiln("a", "{}"), kiln("b", "{}")
	script := kiln("a", "\n  script: |\n    cat <<END\n    hot\n    END")

	for _, test := range []struct {
		name, file, content string
		want                []string
	}{
		{"documents", "k.yml", a + "---\n" + b, []string{"k.yml:1 a", "k.yml:6 b"}},
		{"JSON", "k.json", asJSON, []string{"k.json:1 a"}},
		{"a List", "k.yaml", "apiVersion: v1\nkind: List\nitems:\n- " + asJSON, []string{"k.yaml:4 a"}},
		{"another group's kind", "k.yaml", strings.Replace(a, "pottery", "old.pottery", 1), nil},
		{"another project's folder", "vendor/k.yaml", a, nil},
		{"prose", "k.md", a, nil},
		{"blocks", "k.md", "# Kilns\n" + fenced("yaml", a) + fenced("", b), []string{"k.md:3 a", "k.md:9 b"}},
		{"a block after a broken one", "k.md", fenced("", "a: [\n") + fenced("json", asJSON), []string{"k.md:5 a"}},
		{"a block in a list", "k.md", "1. Apply:\n" + indented(fenced("yaml", a)), []string{"k.md:3 a"}},
		{"a here-document", "k.md", fenced("sh", "cat <<'EOF' | kubectl apply -f -\n"+a+"EOF\n"), []string{"k.md:3 a"}},
		{"an object with a here-document", "k.md", fenced("yaml", script), []string{"k.md:2 a"}},
		{"BOM, CRLF", "k.md", "\ufeff" + strings.ReplaceAll(fenced("yaml", a), "\n", "\r\n"), []string{"k.md:2 a"}},
		{"AsciiDoc", "k.adoc", "[source,yaml]\n----\n" + a + "----\n", []string{"k.adoc:3 a"}},
	} {
		t.Run(test.name, func(t *testing.T) {
			describe := func(sample samples.Sample) string { return fmt.Sprint(sample.At, " ", sample.Name) }

			got := lists.Map(find(files{test.file: test.content}), describe)
			if diff := cmp.Diff(strings.Join(test.want, ", "), strings.Join(got, ", ")); diff != "" {
				t.Errorf("samples (-want +got):\n%s", diff)
			}
		})
	}
}

func TestOriginsAndFlaws(t *testing.T) {
	plain := kiln("a", "{}")
	withFuel := func(value string) string { return kiln("a", "\n  fuel: "+value) }

	for _, test := range []struct {
		file, content string
		origin        samples.Origin
		flaw          string
	}{
		{"operator/config/samples/k.yaml", plain, samples.Official, ""},
		{"examples/latest/badge.yaml", plain, samples.Example, ""},
		{"README.md", fenced("yaml", plain), samples.Page, ""},
		{"excerpt.md", fenced("yaml", plain+"# ...\n"), samples.Excerpt, ""},
		{"test/config/samples/k.yaml", plain, samples.Fixture, ""},
		{"pkg/testdata/k.yaml", plain, samples.Fixture, ""},
		{"smoke-tests/k.yaml", plain, samples.Fixture, ""},

		{"examples/invalid/k.yaml", plain, samples.Example, "its path says that it is invalid"},
		{"bad_heat.yaml", plain, samples.Example, "its path says that it is invalid"},
		{"shell.yaml", withFuel("${FUEL:=gas}"), samples.Example, "it has the placeholder ${FUEL:=gas}"},
		{"angles.yaml", withFuel("s3://<your fuel>/a"), samples.Example, "it has the placeholder s3://<your fuel>/a"},
		{"helm.yaml", withFuel("{{ .Values.fuel }}"), samples.Example, "it is a template, or no valid YAML"},
		{"script.yaml", withFuel("echo ${HOME} $(POD)"), samples.Example, ""},
		{"pattern.yaml", withFuel("(?P<name>.*)"), samples.Example, ""},
	} {
		t.Run(test.file, func(t *testing.T) {
			found := find(files{test.file: test.content})
			if len(found) != 1 || found[0].Origin != test.origin || found[0].Flaw != test.flaw {
				t.Errorf("found %+v, want one of origin %d with the flaw %q", found, test.origin, test.flaw)
			}
		})
	}
}

func TestASampleLosesWhatAServerAdded(t *testing.T) {
	found := find(files{"export.yaml": `apiVersion: pottery.example.com/v1
kind: Kiln
metadata: {generateName: kiln-, namespace: shed, uid: u, resourceVersion: "7", deletionGracePeriodSeconds: 0}
status: {hot: true}
`})

	const want = `{"apiVersion":"pottery.example.com/v1","kind":"Kiln",` +
		`"metadata":{"name":"kiln-example","namespace":"shed"}}`
	if len(found) != 1 || string(found[0].JSON) != want {
		t.Errorf("found %+v, want just %s", found, want)
	}
}

func TestPlainest(t *testing.T) {
	for name, project := range map[string]files{
		"config/samples comes before examples": {
			"a.yaml": kiln("a", "{fuel: gas}"), "config/samples/k.yaml": kiln("best", "{fuel: gas, heat: 1}"),
		},
		"examples come before pages": {
			"a.md": fenced("", kiln("a", "{fuel: gas}")), "b.yaml": kiln("best", "{fuel: gas}"),
		},
		"a scaffold's empty spec comes last": {
			"config/samples/k.yaml": kiln("a", "# TODO"), "b.md": fenced("", kiln("best", "{fuel: gas}")),
		},
		"neither a fragment nor a special case": {
			"a.yaml": kiln("a", "{heat: 1}"),
			"b.yaml": kiln("b", "{fuel: gas, heat: 1, glaze: {salt: true}}"),
			"c.yaml": kiln("best", "{fuel: gas, heat: 1}"),
		},
	} {
		t.Run(name, func(t *testing.T) {
			if got := samples.Plainest(find(project)); got.Name != "best" {
				t.Errorf("the plainest is at %s", got.At)
			}
		})
	}
}

func TestFilled(t *testing.T) {
	template := kiln(`"${SHED}-<your kiln>"`, `{fuels: ["${FUEL:=gas}"], script: "echo ${HOME}"}`)
	got := find(files{"k.yaml": template})[0].Filled()

	const spec = `"spec":{"fuels":["gas"],"script":"echo ${HOME}"}`
	if got.Flaw != "" || got.Name != "example-example" || !strings.Contains(string(got.JSON), spec) {
		t.Errorf("got %s with the flaw %q, want the name example-example and %s", got.JSON, got.Flaw, spec)
	}
}
