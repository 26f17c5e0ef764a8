package scaffold

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/manifest"
)

// program is a guess at how the webhook starts, made from its source. The suite's template reads its exported fields.
type program struct {
	Command []string
	// Port is set where neither a flag nor the environment gives it.
	Port int
	// Namespace and Service are set for a knative program.
	Namespace, Service string

	folder string
	// needsCluster says that the program calls the API server, which only the envtest engine has.
	needsCluster bool
}

// controllerRuntimePort is where controller-runtime serves webhooks by default.
const controllerRuntimePort = 9443

// flagDefinition matches such calls as flag.String("name" and flags.IntVarP(&port, "name".
var flagDefinition = regexp.MustCompile(`\.(?:String|Int|Int32|Uint|Bool)(?:Var)?P?\(\s*(?:&[\w.]+,\s*)?"([\w-]+)"`)

const portValue = "$(PORT)"

// knownFlags are those that kubebuilder's scaffolds, and most who edit them, define.
var knownFlags = []struct {
	name  *regexp.Regexp
	value string
}{
	{regexp.MustCompile(`^(webhook-(server-|bind-)?)?port$`), portValue},
	{regexp.MustCompile(`^(webhook-|tls-)?certs?-(dir|path)$`), "$(CERT_DIR)"},
	{regexp.MustCompile(`^enable-webhooks?$`), "true"},
	{regexp.MustCompile(`^(metrics|health-probe)-(bind-address|addr)$`), "0"},
}

// findProgram returns the first main package that mentions a webhook, or nil.
func findProgram(dir string, registration manifest.Object) *program {
	files := os.DirFS(dir)
	named, _ := fs.Glob(files, "cmd/*webhook*") // the patterns are valid
	others, _ := fs.Glob(files, "cmd/*")

	for _, folder := range slices.Concat(named, []string{"cmd", "."}, others) {
		code := goSource(files, folder)
		if strings.Contains(code, "func main()") && strings.Contains(strings.ToLower(code), "webhook") {
			return guessProgram(folder, code, registration)
		}
	}
	return nil
}

// goSource returns the text of the Go files in a folder, less the tests and any that cannot be read.
func goSource(files fs.FS, folder string) string {
	names, _ := fs.Glob(files, path.Join(folder, "*.go"))

	var code strings.Builder
	for _, name := range names {
		if !strings.HasSuffix(name, "_test.go") {
			content, _ := fs.ReadFile(files, name)
			code.Write(content)
		}
	}
	return code.String()
}

func guessProgram(folder, code string, registration manifest.Object) *program {
	if folder != "." {
		folder = "./" + folder
	}

	flags := flagsFor(code)
	p := &program{folder: folder, Command: append([]string{"go", "run", folder}, flags...)}

	// A knative program takes its settings from the environment.
	if strings.Contains(code, `"knative.dev/pkg/`) {
		service := registration.Node.Get("webhooks").Items()[0].Get("clientConfig", "service")
		p.Namespace, p.Service = service.Get("namespace").Text(), service.Get("name").Text()
		p.needsCluster = true
		return p
	}

	p.needsCluster = strings.Contains(code, "SetupWithManager(") // it runs a controller
	if !slices.ContainsFunc(flags, func(flag string) bool { return strings.HasSuffix(flag, portValue) }) {
		p.Port = controllerRuntimePort
	}
	return p
}

// flagsFor returns each known flag that the code defines, with its value.
func flagsFor(code string) []string {
	var flags []string
	for _, definition := range flagDefinition.FindAllStringSubmatch(code, -1) {
		name := definition[1]
		for _, known := range knownFlags {
			if known.name.MatchString(name) {
				flags = append(flags, "--"+name+"="+known.value)
			}
		}
	}
	return lists.Distinct(flags)
}
