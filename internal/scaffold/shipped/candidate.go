package shipped

import (
	"context"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/manifest"
	"github.com/unhook/unhook/internal/scaffold/draft"
	"github.com/unhook/unhook/spec"
)

// entry is one of a candidate's manifests. Just one field is set.
type entry struct {
	// live is a path or a command of the project's.
	live *spec.Manifest
	// overlay is a part whose kustomization gives more than the part: registrations, or other CRDs.
	overlay *part
	// copied are objects that no path or command gives without a registration.
	copied []manifest.Object
}

// Candidate returns the manifests of the target with no webhook, and any files that must be written in folder
// for them. All paths are within the project, which is also where commands run.
func (c Component) Candidate(folder string) ([]spec.Manifest, []draft.File) {
	var manifests []spec.Manifest
	var files []draft.File

	for _, e := range c.candidate {
		name := path.Join(folder, "candidate")
		if len(files) > 0 {
			name += fmt.Sprint("-", len(files)+1)
		}

		switch {
		case e.live != nil:
			manifests = append(manifests, *e.live)
		case e.overlay != nil:
			manifests = append(manifests, spec.Manifest{Path: name})
			files = append(files, draft.File{Path: name + "/kustomization.yaml", Content: e.overlay.overlayIn(name)})
		default:
			manifests = append(manifests, spec.Manifest{Path: name + ".yaml"})
			files = append(files, draft.File{Path: name + ".yaml", Content: copyOf(e.copied)})
		}
	}
	return manifests, files
}

func (p *project) chooseCandidate(ctx context.Context, c *Component) {
	outlives := outlivingWebhook(c.Objects)

	for _, taken := range c.parts {
		needed := lists.Filter(taken.objects, outlives)
		if needed == nil {
			continue
		}

		canOverlay := taken.from.tool == byKustomize && taken.from.name != "." // an overlay may not lie within its base
		way := p.wayTo(ctx, []*rendering{taken.from}, needed, outlives)
		if way == nil && !canOverlay {
			way = p.wayTo(ctx, p.crdSets(ctx), needed, outlives) // such as the files that a chart is made from
		}

		switch {
		case way != nil:
			for _, each := range way {
				c.candidate = append(c.candidate, entry{live: &each})
			}
		case canOverlay:
			c.candidate = append(c.candidate, entry{overlay: &taken})
		default:
			c.candidate = append(c.candidate, entry{copied: needed})
			p.notes.Advise("The candidate has a copy of the CRDs in %s, which does not follow your edits. "+
				"Name your own files in its place once they load with no registration.", taken.from.name)
		}
	}
}

// overlayIn returns a kustomization for a folder, which takes the part's own and deletes what the part does not keep.
func (t part) overlayIn(folder string) string {
	var out strings.Builder
	fmt.Fprintf(&out, "# What %s installs, without the webhook's registrations.\n", t.from.name)
	out.WriteString("apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\n")

	lastKey := ""
	for _, k := range t.from.kustomizations {
		key := map[bool]string{false: "resources", true: "components"}[k.IsComponent()]
		if key != lastKey {
			fmt.Fprintf(&out, "%s:\n", key)
		}

		name, _ := filepath.Rel(folder, k.name) // both are within the project
		fmt.Fprintf(&out, "  - %s\n", jsonval.Encode(filepath.ToSlash(name)))
		lastKey = key
	}

	targets := []string{"kind: MutatingWebhookConfiguration", "kind: ValidatingWebhookConfiguration"}
	for _, object := range t.from.objects {
		if (IsCRD(object) || IsPolicy(object)) && !slices.ContainsFunc(t.objects, isNamedAs(object)) {
			targets = append(targets, fmt.Sprintf("kind: %s, name: %s", object.Kind, object.Name))
		}
	}

	out.WriteString("patches:\n")
	for _, target := range targets {
		fmt.Fprintf(&out, "  - target: {%s}\n    patch: '{$patch: delete, kind: Any, metadata: {name: any}}'\n", target)
	}
	return out.String()
}

func copyOf(objects []manifest.Object) string {
	text := "# A copy, which does not follow your edits to " + few(filesOf(objects)) + ".\n"
	for _, object := range objects {
		document, _ := yaml.JSONToYAML(object.JSON) // it was read from such text
		text += "---\n" + string(document)
	}
	return text
}
