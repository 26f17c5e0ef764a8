package shipped_test

import (
	"flag"
	"fmt"
	"log"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"text/template"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/manifest"
	"github.com/unhook/unhook/internal/scaffold/draft"
	"github.com/unhook/unhook/internal/scaffold/shipped"
	"github.com/unhook/unhook/spec"
)

var update = flag.Bool("update", false, "write what is found into each project's want")

// TestMain puts the pinned helm on PATH.
func TestMain(m *testing.M) {
	tool, err := filepath.Abs("../../../hack/tool")
	if err != nil {
		log.Fatal(err)
	}
	bin, err := os.MkdirTemp("", "shipped")
	if err != nil {
		log.Fatal(err)
	}

	script := fmt.Appendf(nil, "#!/bin/sh\nexec '%s' helm \"$@\"\n", tool)
	if err := os.WriteFile(filepath.Join(bin, "helm"), script, 0o755); err != nil {
		log.Fatal(err)
	}
	if err := os.Setenv("PATH", bin+string(os.PathListSeparator)+os.Getenv("PATH")); err != nil {
		log.Fatal(err)
	}

	m.Run()
	if err := os.RemoveAll(bin); err != nil {
		log.Fatal(err)
	}
}

// Each archive in testdata is a project with one layout. Its last file, want, has what Find makes of it.
func TestLayouts(t *testing.T) {
	names, _ := filepath.Glob("testdata/*.txtar") // the pattern is valid

	for _, name := range names {
		t.Run(strings.TrimSuffix(filepath.Base(name), ".txtar"), func(t *testing.T) {
			t.Parallel()
			dir, archive := unpack(t, name)
			want := &archive.Files[len(archive.Files)-1]

			got := describe(t, dir)

			if *update {
				want.Data = []byte(got)
				write(t, name, string(txtar.Format(archive)))
			}
			if diff := cmp.Diff(string(want.Data), got); diff != "" {
				t.Errorf("-want +got:\n%s", diff)
			}
		})
	}
}

func TestWithoutHelmAChartsRegistrationsAreUnread(t *testing.T) {
	dir, _ := unpack(t, "testdata/chart-beside-config.txtar")
	t.Setenv("PATH", t.TempDir())

	var notes draft.Notes
	components, err := shipped.Find(t.Context(), dir, &notes)

	if err != nil || len(components) != 1 || !components[0].Unread {
		t.Errorf("got %v and %v; want one component, which is unread", components, err)
	}
	if want := "charts/dye, which could not be read: helm is not on PATH"; !slices.Contains(notes.LeftOut, want) {
		t.Errorf("left out %q; want %q", notes.LeftOut, want)
	}
}

func TestAPackedDependencysWebhookIsLeftOut(t *testing.T) {
	dir, _ := unpack(t, "testdata/chart-beside-config.txtar")
	mesh := t.TempDir()
	write(t, filepath.Join(mesh, "Chart.yaml"), chart("mesh"))
	write(t, filepath.Join(mesh, "templates/all.yaml"), crd("routes")+"\n---\n"+registration("mesh", "routes"))

	pack := exec.CommandContext(t.Context(), "helm", "package", mesh, "-d", filepath.Join(dir, "charts/dye/charts"))
	if output, err := pack.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}

	got := describe(t, dir)
	if !strings.Contains(got, "1 webhook of charts that charts/dye depends on") || strings.Contains(got, "routes") {
		t.Errorf("got:\n%s", got)
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	asJSON := func(text string) string {
		objects, _ := shipped.Parse("", []byte(text)) // it is valid
		return string(objects[0].JSON)
	}
	asUTF16 := func(text string) string { return "\xff\xfe" + strings.Join(strings.Split(text, ""), "\x00") + "\x00" }

	savings := map[string]func(string) string{
		"a BOM and CRLF": func(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") },
		"UTF-16":         asUTF16,
		"JSON":           asJSON,
		"a List":         func(text string) string { return "apiVersion: v1\nkind: List\nitems:\n- " + asJSON(text) },
	}

	for name, save := range savings {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			write(t, filepath.Join(dir, "crds/vat.yaml"), save(crd("vats")))
			write(t, filepath.Join(dir, "webhook/hook.yaml"), save(registration("hook", "vats")))

			if got := describe(t, dir); !strings.Contains(got, "found: 1 webhook in webhook\nfound: 1 CRD in crds\n") {
				t.Errorf("got:\n%s", got)
			}
		})
	}
}

// describe returns what Find makes of a project, and checks what must hold of every project.
func describe(t *testing.T, dir string) string {
	t.Helper()
	before := contentsOf(t, dir)

	var notes draft.Notes
	components, err := shipped.Find(t.Context(), dir, &notes)
	if err != nil {
		return "error: " + strings.ReplaceAll(err.Error(), dir, "DIR") + "\n"
	}
	if diff := cmp.Diff(before, contentsOf(t, dir)); diff != "" {
		t.Errorf("the project was changed:\n%s", diff)
	}

	var out strings.Builder
	for i, lines := range [][]string{notes.Found, notes.LeftOut, notes.Guessed, notes.Next} {
		for _, line := range lines {
			fmt.Fprintf(&out, "%s: %s\n", []string{"found", "left out", "guessed", "next"}[i], line)
		}
	}

	for _, c := range components {
		fmt.Fprintf(&out, "\n%s, in %s%s\n", c.Name, c.Folder, map[bool]string{true: ", unread"}[c.Unread])
		for _, object := range c.Objects {
			fmt.Fprintf(&out, "  %s%s\n", object, detailsOf(object))
		}

		candidate, files := c.Candidate("test/admission/" + c.Name)
		for _, file := range files {
			write(t, filepath.Join(dir, file.Path), file.Content)
		}
		for _, entry := range candidate {
			fmt.Fprintf(&out, "  candidate: %s%s\n", entry.Path, strings.Join(entry.Command, " "))
		}
		checkCandidate(t, dir, c, candidate)
	}
	return out.String()
}

func detailsOf(object manifest.Object) string {
	var details string
	for _, webhook := range object.Node.Get("webhooks").Items() {
		details += " " + webhook.Get("name").Text()
	}
	if service := object.Node.Get("spec", "conversion", "webhook", "clientConfig", "service"); service.Exists() {
		details += " converted by " + service.Get("name").Text()
	}
	for _, container := range object.Node.Get("spec", "template", "spec", "containers").Items() {
		for _, arg := range container.Get("args").Items() {
			details += " " + arg.Text()
		}
	}
	return details
}

// checkCandidate loads both targets. They must differ only in the registrations.
func checkCandidate(t *testing.T, dir string, c shipped.Component, candidate []spec.Manifest) {
	t.Helper()

	baseline := spec.Target{Manifests: lists.Map(c.Objects, func(object manifest.Object) spec.Manifest {
		return spec.Manifest{Path: object.Node.File, Data: object.JSON}
	})}
	if slices.ContainsFunc(c.Objects, shipped.IsRegistration) {
		baseline.Webhook = &spec.Webhook{Handler: http.NotFoundHandler()}
	}

	target := spec.Target{Dir: dir, Manifests: candidate}
	for i, entry := range candidate {
		if entry.Path != "" {
			target.Manifests[i].Path = filepath.Join(dir, entry.Path)
		}
	}

	if diff := cmp.Diff(enforced(t, baseline), enforced(t, target)); diff != "" {
		t.Errorf("%s: -baseline +candidate:\n%s", c.Name, diff)
	}
}

// enforced returns a target's CRDs and policies, and any registrations that it has no webhook for.
func enforced(t *testing.T, target spec.Target) []string {
	t.Helper()

	bundle, err := manifest.Load(t.Context(), target)
	if err != nil {
		t.Fatal(err)
	}

	var all []string
	for _, crd := range bundle.CRDs {
		all = append(all, string(jsonval.Encode(crd.Value.Spec)))
	}
	for _, policy := range bundle.Policies {
		all = append(all, string(jsonval.Encode(policy.Value.Spec)))
	}
	for _, finding := range bundle.Findings {
		if finding.Kind == spec.FindingDangling && strings.Contains(finding.Message, "registers a webhook") {
			all = append(all, finding.Message)
		}
	}
	return all
}

// unpack writes an archive's project. In its files, such as <<crd "vats">> stand for the manifests below.
// A file that is named "a -> b" is a link.
func unpack(t *testing.T, name string) (string, *txtar.Archive) {
	t.Helper()

	archive, err := txtar.ParseFile(name)
	if err != nil {
		t.Fatal(err)
	}
	manifests := template.FuncMap{
		"crd": crd, "conversion": conversion, "registration": registration, "policy": policy,
		"service": service, "deployment": deployment, "chart": chart,
	}

	dir := t.TempDir()
	for _, file := range archive.Files[:len(archive.Files)-1] {
		var text strings.Builder
		parsed := template.Must(template.New(file.Name).Delims("<<", ">>").Funcs(manifests).Parse(string(file.Data)))
		if err := parsed.Execute(&text, nil); err != nil {
			t.Fatal(err)
		}

		link, target, isLink := strings.Cut(file.Name, " -> ")
		if !isLink {
			write(t, filepath.Join(dir, file.Name), text.String())
		} else if err := os.Symlink(target, filepath.Join(dir, link)); err != nil {
			t.Fatal(err)
		}
	}
	return dir, archive
}

func write(t *testing.T, name, text string) {
	t.Helper()

	if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(name, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}

func contentsOf(t *testing.T, dir string) map[string]string {
	t.Helper()

	contents := map[string]string{}
	err := filepath.WalkDir(dir, func(name string, _ os.DirEntry, err error) error {
		text, _ := os.ReadFile(name) // a folder has none
		contents[name] = string(text)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return contents
}
