package scaffold

import (
	_ "embed"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"text/template"

	"sigs.k8s.io/yaml"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/manifest"
	"github.com/unhook/unhook/spec"
)

//go:embed suite.yaml.tmpl
var suiteText string

var suiteTemplate = template.Must(template.New("").Funcs(template.FuncMap{"word": word, "words": words}).Parse(suiteText))

var plainWord = regexp.MustCompile(`^(\./|--)?[a-zA-Z][\w./=-]*$`)

// word returns text as YAML, in quotes only where it may need them.
func word(text string) string {
	if plainWord.MatchString(text) && !slices.Contains([]string{"y", "n", "yes", "no", "on", "off", "true", "false", "null"}, strings.ToLower(text)) {
		return text
	}
	return strconv.Quote(text)
}

func words(texts []string) string {
	written := make([]string, len(texts))
	for i, text := range texts {
		written[i] = word(text)
	}
	return "[" + strings.Join(written, ", ") + "]"
}

func (p *project) suite() (file, error) {
	data := struct {
		Cases, Baseline, Name string
		Registered            bool
		Program               *program
		Candidate             []spec.Manifest
	}{casesFolder, baselineFile, "cel", len(p.having(isRegistration)) > 0, p.program, p.candidate}
	if len(p.having(isPolicy)) > 0 {
		data.Name = "policy"
	}
	var out strings.Builder
	err := suiteTemplate.Execute(&out, data)
	return file{suiteFile, out.String()}, err
}

// baseline freezes what the webhook works with today. If the baseline shared the
// CRDs with the candidate, a bound or a default added to them would change both, and show in neither.
func (p *project) baseline() (file, error) {
	out := "# What the project shipped with its webhook, as unhook init found it, less its policies and the\n" +
		"# contents of its Secrets. Leave it as it is while you move the rules: it is what they must match.\n"
	for _, object := range p.having(servesWebhook) {
		fields := jsonval.Object(object.JSON)
		if object.Kind == "Secret" {
			delete(fields, "data")
			delete(fields, "stringData")
			delete(fields, "type") // most types require data
		}
		text, err := yaml.JSONToYAML(jsonval.Encode(fields))
		if err != nil {
			return file{}, err
		}
		out += "---\n" + string(text)
	}
	return file{baselineFile, out}, nil
}

func servesWebhook(object manifest.Object) bool {
	// Beneath config, all else is kustomize's input, and has no true name or namespace yet.
	rendered := !strings.HasPrefix(object.Node.File, "config/")
	return isCRD(object) || isRegistration(object) ||
		(rendered && object.APIVersion == "v1" && slices.Contains([]string{"Namespace", "Service", "ConfigMap", "Secret"}, object.Kind))
}
