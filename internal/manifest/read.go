// Package manifest reads a target's manifests, and sorts out what admission needs.
package manifest

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/proc"
	"github.com/unhook/unhook/internal/source"
	"github.com/unhook/unhook/spec"
)

// commandTimeout leaves room for a tool that installs itself.
const commandTimeout = 15 * time.Minute

// Object is one manifest.
type Object struct {
	jsonval.Head
	// Node is the object as it is written.
	Node source.Node
	JSON json.RawMessage
	// flaw is why JSON is not all that was written, such as a repeated key.
	flaw error
}

// GroupKind returns the object's group and kind.
func (o Object) GroupKind() schema.GroupKind {
	return schema.FromAPIVersionAndKind(o.APIVersion, o.Kind).GroupKind()
}

// String returns such as "ConfigMap default/limits".
func (o Object) String() string {
	return o.Kind + " " + strings.TrimPrefix(o.Namespace+"/"+o.Name, "/")
}

// Position returns where the object is written.
func (o Object) Position() spec.Position { return spec.Position(o.Node.Position()) }

// Read returns every object in the target's manifests, as written.
func Read(ctx context.Context, target spec.Target) ([]Object, error) {
	var objects []Object
	var errs []error
	for _, entry := range target.Manifests {
		documents, err := documents(ctx, target.Dir, entry)
		nodes, listErr := source.Objects(documents)
		if err = errors.Join(err, listErr); err == nil && len(nodes) == 0 {
			err = source.Position(target.Position).Errorf("%s holds no manifests; mend it, or remove it from the target", entryName(entry))
		}
		errs = append(errs, err)
		for _, node := range nodes {
			raw, err := node.JSON()
			object := Object{Head: jsonval.HeadOf(raw), Node: node, JSON: raw, flaw: err}
			if objects = append(objects, object); object.isAdmission() || !json.Valid(raw) {
				errs = append(errs, err)
			}
		}
	}
	return objects, source.Sorted(errs...)
}

func entryName(entry spec.Manifest) string {
	if len(entry.Command) > 0 {
		return "the output of `" + strings.Join(entry.Command, " ") + "`"
	}
	return entry.Path
}

func documents(ctx context.Context, dir string, entry spec.Manifest) ([]source.Node, error) {
	if entry.Data != nil {
		return source.Parse(entry.Path, entry.Data)
	}
	if len(entry.Command) > 0 {
		output, err := commandOutput(ctx, dir, entry.Command)
		if err != nil {
			return nil, err
		}
		return source.Parse(entryName(entry), output)
	}
	files, err := source.Files{}.Expand(entry.Path)
	var all []source.Node
	for _, file := range files {
		read, readErr := source.Files{}.Read(file)
		if file != entry.Path && len(read) == 1 && isKustomization(read[0]) {
			for _, key := range []string{"patches", "patchesStrategicMerge", "patchesJson6902", "components", "replacements", "transformers"} {
				if changes := read[0].Get(key); len(changes.Items()) > 0 {
					err = errors.Join(err, changes.Errorf("these %s would be left out, so the test would not be of what ships; list `{command: [kustomize, build, FOLDER]}` under manifests instead", key))
				}
			}
			continue
		}
		all, err = append(all, read...), errors.Join(err, readErr)
	}
	return all, err
}

func commandOutput(ctx context.Context, dir string, command []string) ([]byte, error) {
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Dir = dir
	cmd.Env = append(cmd.Environ(), "KUBECONFIG="+os.DevNull) // a chart must not look things up in the user's cluster

	ctx, cancel := context.WithTimeoutCause(ctx, commandTimeout, fmt.Errorf("it ran for more than %s", commandTimeout))
	defer cancel()

	output, err := proc.Output(ctx, cmd, source.MaxFileSize)
	if err != nil {
		return nil, fmt.Errorf("`%s` failed: %w", strings.Join(command, " "), err)
	}
	return output, nil
}

// isKustomization knows the file that lists a folder's manifests, and may have no kind.
func isKustomization(document source.Node) bool {
	name := strings.ToLower(document.File)
	return strings.HasSuffix(name, "kustomization.yaml") || strings.HasSuffix(name, "kustomization.yml") || strings.HasSuffix(name, "kustomizeconfig.yaml")
}
