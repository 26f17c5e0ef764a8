package program

import (
	"fmt"
	"go/token"
	"maps"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/unhook/unhook/internal/gosource"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/manifest"
	"github.com/unhook/unhook/internal/scaffold/program/code"
	"github.com/unhook/unhook/internal/scaffold/shipped"
	"github.com/unhook/unhook/internal/scaffold/workload"
)

// examine warns of what running some code would reach, and returns why that needs a cluster, if it does.
func (s start) examine(reach code.Reach) string {
	if at, found := s.source.First(reach, code.CallsCloud|code.CallsOut); found {
		s.notes.Advise("Read %s before you run the suite: there the webhook may call out of this machine.", s.where(at))
	}

	if at, found := s.source.First(reach, code.CallsCluster); found {
		return "it reads the cluster, at " + s.where(at)
	}
	return ""
}

// namespaceFile is where a pod finds its own namespace.
const namespaceFile = "/var/run/secrets/kubernetes.io/serviceaccount/namespace"

var ownNamespace = regexp.MustCompile(`^([A-Z_]+_)?NAMESPACE$|^((pod|operator|system)-)?namespace$`)

// withNamespace tells a program its namespace, which it would otherwise look for in namespaceFile.
func (s start) withNamespace(settings workload.Settings, flags []workload.Flag) workload.Settings {
	isIt := func(flag workload.Flag) bool {
		return ownNamespace.MatchString(flag.Name) && !strings.Contains(flag.Name, "WATCH") && flag.Default == ""
	}
	isGiven := func(flag workload.Flag) bool {
		isArgument := func(word string) bool { return gosource.FlagName(word) == flag.Name }
		return settings.Env[flag.Name] != "" || slices.ContainsFunc(settings.Args, isArgument)
	}

	ways := lists.Filter(flags, isIt)
	if len(ways) == 0 || slices.ContainsFunc(ways, isGiven) {
		return settings
	}

	// A flag of that name may instead narrow what is watched.
	if i := slices.IndexFunc(ways, func(flag workload.Flag) bool { return flag.IsVariable }); i >= 0 {
		settings.Env = withVariable(settings.Env, ways[i].Name, s.deployed.Namespace)
		s.notes.Guess("%s=%s stands for the pod's namespace", ways[i].Name, s.deployed.Namespace)
	} else {
		settings.Args = append(settings.Args, "--"+ways[0].Name+"="+s.deployed.Namespace)
		s.notes.Guess("--%s=%s stands for the pod's namespace", ways[0].Name, s.deployed.Namespace)
	}
	return settings
}

// withVariable adds a variable, unless it is set.
func withVariable(env map[string]string, name, value string) map[string]string {
	with := map[string]string{name: value}
	maps.Copy(with, env)

	return with
}

// startNeedsCluster knows the versions of controller-runtime whose manager lists the server's kinds as it is made.
func (s start) startNeedsCluster() string {
	apiutil := s.source.Packages[code.ControllerRuntime+"client/apiutil"]
	if apiutil != nil && apiutil.Types.Scope().Lookup("WithLazyDiscovery") != nil {
		return "its version of controller-runtime calls the API server as it starts"
	}
	return ""
}

func (s start) conversionPaths() []string {
	paths := lists.Map(lists.Filter(s.component.Objects, shipped.IsCRD), func(crd manifest.Object) string {
		return shipped.PathOf(crd.Node.Get("spec", "conversion", "webhook", "clientConfig"))
	})
	return lists.Filter(paths, func(served string) bool { return served != "" })
}

// converts counts on controller-runtime, which serves /convert by itself for a kind that has a hub.
func (s start) converts() bool {
	isUnserved := func(served string) bool {
		return !s.words[served] && (served != "/convert" || !s.effects.Has(code.Registers))
	}
	return len(s.conversionPaths()) > 0 && !slices.ContainsFunc(s.conversionPaths(), isUnserved)
}

// where returns a file within the project, or else within its package, and a line.
func (s start) where(pos token.Pos) string {
	at, owner := s.source.Fset.Position(pos), s.source.Owner(pos)

	name := path.Join(owner.PkgPath, filepath.Base(at.Filename))
	if within, err := filepath.Rel(s.dir, at.Filename); err == nil {
		if inProject := path.Join(s.folder, filepath.ToSlash(within)); filepath.IsLocal(inProject) {
			name = inProject
		}
	}
	return fmt.Sprintf("%s:%d", name, at.Line)
}
