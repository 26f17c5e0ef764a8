package scaffold

import (
	"embed"
	"slices"
	"strings"
	"text/template"

	"sigs.k8s.io/yaml"

	"github.com/unhook/unhook/internal/casefile"
	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/manifest"
	"github.com/unhook/unhook/spec"
)

//go:embed *.tmpl
var templateFiles embed.FS

// templates are those of the files that have comments for the user. They are named after their own files.
var templates = template.Must(template.New("").Funcs(template.FuncMap{
	"scalar": casefile.Scalar,
	"list":   flowList,
}).ParseFS(templateFiles, "*.tmpl"))

// flowList returns strings as a YAML list on one line.
func flowList(items []string) string {
	return "[" + strings.Join(lists.Map(items, casefile.Scalar), ", ") + "]"
}

// suiteData is what suite.yaml.tmpl reads.
type suiteData struct {
	// Cases and Baseline are paths.
	Cases, Baseline string
	// Registered says that there is a webhook. Program is nil if its source was not found.
	Registered bool
	Program    *program
	// Name and Candidate are the name and the manifests of the target with no webhook.
	Name      string
	Candidate []spec.Manifest
}

func (p *project) suite() (file, error) {
	data := suiteData{
		Cases: casesFolder, Baseline: baselineFile,
		Registered: p.has(isRegistration), Program: p.program,
		Name: "cel", Candidate: p.candidate,
	}
	if p.has(isPolicy) {
		data.Name = "policy"
	}

	var out strings.Builder
	err := templates.ExecuteTemplate(&out, "suite.yaml.tmpl", data)
	return file{suiteFile, out.String()}, err
}

const baselineHeader = `# What the project shipped with its webhook, as unhook init found it, less its policies and the
# contents of its Secrets. Leave it as it is while you move the rules: it is what they must match.
`

// baseline freezes what the webhook works with today. If the baseline shared the
// CRDs with the candidate, a bound or a default added to them would change both, and show in neither.
func (p *project) baseline() (file, error) {
	documents := []string{baselineHeader}
	for _, object := range p.having(servesWebhook) {
		fields := jsonval.Object(object.JSON)
		if object.Kind == "Secret" {
			delete(fields, "data")
			delete(fields, "stringData")
			delete(fields, "type") // most types require data
		}

		document, err := yaml.JSONToYAML(jsonval.Encode(fields))
		if err != nil {
			return file{}, err
		}
		documents = append(documents, string(document))
	}

	return file{baselineFile, strings.Join(documents, "---\n")}, nil
}

// servesWebhook reports whether a webhook may need an object, to be called or to start.
func servesWebhook(object manifest.Object) bool {
	if isCRD(object) || isRegistration(object) {
		return true
	}

	// In the config folder, all else is kustomize's input, and has no true name or namespace yet.
	return !isInFolder(configFolder)(object) && object.APIVersion == "v1" &&
		slices.Contains([]string{"Namespace", "Service", "ConfigMap", "Secret"}, object.Kind)
}
