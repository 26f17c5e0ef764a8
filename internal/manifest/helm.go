package manifest

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/manifest/kustomize"
)

// helmTemplate returns the arguments of a `helm template` command, or nil for any other.
// helm may come after a wrapper, as in `go tool helm template`, or in a script for `sh -c`.
func helmTemplate(command []string) []string {
	if len(command) == 3 && strings.HasSuffix(command[0], "sh") && strings.HasSuffix(command[1], "c") {
		command = templateIn(command[2])
	}

	isHelm := func(word string) bool { return strings.HasPrefix(filepath.Base(word), "helm") }
	start := slices.IndexFunc(command, isHelm)
	if start < 0 || !slices.Contains(command[start:], "template") {
		return nil
	}
	return command[start+1:]
}

// releaseNamespace returns the namespace that helm has with these arguments, or else "".
func releaseNamespace(args []string) string {
	namespace := os.Getenv("HELM_NAMESPACE")
	for i, word := range args {
		switch {
		case (word == "--namespace" || word == "-n") && i+1 < len(args):
			namespace = args[i+1]
		case strings.HasPrefix(word, "--namespace="):
			namespace = strings.TrimPrefix(word, "--namespace=")
		case strings.HasPrefix(word, "-n"):
			namespace = strings.TrimPrefix(word[len("-n"):], "=")
		}
	}

	if len(validation.IsDNS1123Label(namespace)) > 0 {
		return "" // such as a variable of the shell's
	}
	return namespace
}

var shellOperator = regexp.MustCompile(`[|;&\n]`)

// templateIn returns the words of a script's one command that has the word template. With
// several, nothing says which of them printed an object.
func templateIn(script string) []string {
	plain := strings.NewReplacer("\\\n", " ", `"`, "", "'", "").Replace(script)
	commands := lists.Map(shellOperator.Split(plain, -1), strings.Fields)

	commands = lists.Filter(commands, func(words []string) bool { return slices.Contains(words, "template") })
	if len(commands) != 1 {
		return nil
	}
	return commands[0]
}

// moveToReleaseNamespaces does what `helm install` does and `helm template` does not: it puts
// each object that can have a namespace, and names none, in that of its release.
func moveToReleaseNamespaces(objects []Object) {
	namespaced := map[schema.GroupKind]bool{certificateKind: true}
	for _, crd := range objects {
		if crd.Kind == crdKind {
			definition := crd.Node.Get("spec")
			group, kind := definition.Get("group").Text(), definition.Get("names", "kind").Text()
			namespaced[schema.GroupKind{Group: group, Kind: kind}] = definition.Get("scope").Text() == "Namespaced"
		}
	}

	for i, object := range objects {
		if object.helmArgs == nil || object.Namespace != "" {
			continue
		}

		namespace := releaseNamespace(object.helmArgs)
		if namespace != "" && (namespaced[object.GroupKind()] || object.isNamespacedBuiltIn()) {
			objects[i].Namespace = namespace
			objects[i].JSON = jsonval.EditMetadata(object.JSON, func(metadata map[string]json.RawMessage) {
				metadata["namespace"] = jsonval.Encode(namespace)
			})
		}
	}
}

func (o Object) isNamespacedBuiltIn() bool {
	isBuiltIn := scheme.Scheme.IsGroupRegistered(o.GroupKind().Group)
	return isBuiltIn && !o.isAdmission() && !kustomize.IsClusterScoped(o.APIVersion, o.Kind)
}
