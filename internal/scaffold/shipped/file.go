package shipped

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/scaffold/draft"
)

// file is one that looks like manifests. It is parsed only if it is needed, since old releases run to many megabytes.
type file struct {
	name     string
	holds    contents
	standing standing
	// isPatch says that a kustomization names it, and not as a resource.
	isPatch bool
}

// contents is a set of the things that a file seems to hold.
type contents int

const (
	crds contents = 1 << iota
	registrations
	policies
	workloads
	services
	others
)

func (c contents) isAllInOne() bool { return c&crds != 0 && c&(registrations|workloads) != 0 }

func (f *file) has(wanted contents) bool { return f.holds&wanted != 0 }

func namesOf(files []*file) []string { return lists.Map(files, func(f *file) string { return f.name }) }

func holding(wanted contents) func(*file) bool {
	return func(f *file) bool { return f.has(wanted) }
}

var kindKey = regexp.MustCompile(`kind["']?[ \t]*:\s*["']?(\w+)`)

// glance tells what a text holds without parsing it, and so works for templates too.
func glance(text string) contents {
	var outermost, all []string
	for _, at := range kindKey.FindAllStringSubmatchIndex(text, -1) {
		all = append(all, text[at[2]:at[3]])
		if at[0] == 0 || text[at[0]-1] == '\n' {
			outermost = append(outermost, text[at[2]:at[3]])
		}
	}

	// In block style an object's kind starts its line, and an indented one is a reference or a part of a schema.
	kinds := outermost
	isList := func(kind string) bool { return strings.HasSuffix(kind, "List") }
	inFlowStyle := strings.Count("\n"+text, "\n{") > strings.Count("\n"+text, "\n{{")
	if len(outermost) == 0 || inFlowStyle || slices.ContainsFunc(outermost, isList) {
		kinds = all
	}

	var holds contents
	has := func(word string) bool { return strings.Contains(text, word) }
	if has("{{") && has("WebhookConfiguration") && has("clientConfig:") {
		holds |= registrations // a template may work its kind out
	}

	for _, kind := range kinds {
		switch {
		case !has("apiVersion"):
		case kind == crdKind && has("plural"):
			holds |= crds
		case strings.HasSuffix(kind, "WebhookConfiguration") && (has("sideEffects") || has("rules") || has("{{")):
			holds |= registrations
		case strings.Contains(kind, "AdmissionPolicy") && has(admissionGroup):
			holds |= policies
		case slices.Contains(workloadKinds, kind):
			holds |= workloads
		case kind == "Service":
			holds |= services
		default:
			holds |= others
		}
	}
	return holds
}

// standing is how likely a file is to be what the project ships, and what its people edit. The first is best.
type standing int

const (
	asSource standing = iota
	asExample
	asBundle
	asFixture
)

var standings = []standing{asSource, asExample, asBundle, asFixture}

func (s standing) String() string {
	return [...]string{"sources", "examples", "release bundles", "test or development files"}[s]
}

var (
	exampleFolder = regexp.MustCompile(`(?i)(^|/)(examples?|docs?|documentation)$`)
	// releaseFolder matches up to a folder of published files: dist, OLM's bundle, or one that is named for a version.
	releaseFolder = regexp.MustCompile(
		`(?i)^(.*?/)??(releases|dist|_?out(put)?|bundles?|olm-catalog|(release-)?v?\d+\.\d+[^/]*)/`)
)

func standingOf(name string, holds contents) standing {
	fixtures := draft.FixtureFolder(path.Dir(name))
	isAllInOne := holds.isAllInOne() && !isInTemplates(name)

	switch {
	case fixtures != "" && !exampleFolder.MatchString(fixtures):
		return asFixture
	case isAllInOne || releaseFolder.MatchString(name):
		return asBundle
	case fixtures != "":
		return asExample
	}
	return asSource
}

// standingOfFolder is that of a kustomization or a chart.
func standingOfFolder(folder string) standing { return standingOf(path.Join(folder, "file"), 0) }

// place names a file by the folder that gives it its standing, if one does, so that many make one line.
func (f *file) place() string {
	if f.standing == asBundle {
		return path.Clean(cmp.Or(releaseFolder.FindString(f.name), f.name))
	}
	return cmp.Or(draft.FixtureFolder(path.Dir(f.name)), f.name)
}

func isInTemplates(name string) bool { return strings.Contains("/"+name, "/templates/") }
