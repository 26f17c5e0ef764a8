package scaffold

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/unhook/unhook/internal/manifest"
)

// program is a guess at how the webhook starts, made from its source.
type program struct {
	folder  string
	Command []string
	// Port is set where no flag gives it.
	Port int
	// Namespace and Service are set for a knative program.
	Namespace, Service string
	needsCluster       bool
}

var (
	flagDefinition = regexp.MustCompile(`\.(?:String|Int|Int32|Uint|Bool)(?:Var)?P?\(\s*(?:&[\w.]+,\s*)?"([\w-]+)"`)
	// flagValues are the flags that kubebuilder's scaffolds, and most who edit them, define.
	flagValues = []struct {
		name  *regexp.Regexp
		value string
	}{
		{regexp.MustCompile(`^(webhook-(server-|bind-)?)?port$`), "$(PORT)"},
		{regexp.MustCompile(`^(webhook-|tls-)?certs?-(dir|path)$`), "$(CERT_DIR)"},
		{regexp.MustCompile(`^enable-webhooks?$`), "true"},
		{regexp.MustCompile(`^(metrics|health-probe)-(bind-address|addr)$`), "0"},
	}
)

// findProgram returns the main package that mentions a webhook, or nil.
func findProgram(dir string, registrations []manifest.Object) *program {
	files := os.DirFS(dir)
	named, _ := fs.Glob(files, "cmd/*webhook*") // the patterns are sound
	others, _ := fs.Glob(files, "cmd/*")
	for _, folder := range slices.Concat(named, []string{"cmd", "."}, others) {
		var text string
		sources, _ := fs.Glob(files, path.Join(folder, "*.go"))
		for _, name := range sources {
			if content, err := fs.ReadFile(files, name); err == nil && !strings.HasSuffix(name, "_test.go") {
				text += string(content)
			}
		}
		if strings.Contains(text, "func main()") && strings.Contains(strings.ToLower(text), "webhook") {
			return guessProgram(folder, text, registrations)
		}
	}
	return nil
}

func guessProgram(folder, text string, registrations []manifest.Object) *program {
	if folder != "." {
		folder = "./" + folder
	}
	p := &program{folder: folder, Command: []string{"go", "run", folder}, Port: 9443, needsCluster: strings.Contains(text, "SetupWithManager(")}
	for _, flag := range flagDefinition.FindAllStringSubmatch(text, -1) {
		for _, known := range flagValues {
			if word := "--" + flag[1] + "=" + known.value; known.name.MatchString(flag[1]) && !slices.Contains(p.Command, word) {
				if p.Command = append(p.Command, word); known.value == "$(PORT)" {
					p.Port = 0
				}
			}
		}
	}
	if strings.Contains(text, `"knative.dev/pkg/`) {
		service := registrations[0].Node.Get("webhooks").Items()[0].Get("clientConfig", "service")
		p.Namespace, p.Service, p.Port, p.needsCluster = service.Get("namespace").Text(), service.Get("name").Text(), 0, true
	}
	return p
}
