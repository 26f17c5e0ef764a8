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
	// jsonErr is why JSON is not all that was written, such as a repeated key.
	jsonErr error
	// helmArgs are those of the `helm template` that printed the object, if one did.
	helmArgs []string
	// inChartCRDs marks a CRD from a chart's crds folder.
	inChartCRDs bool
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

// Read returns every object in the target's manifests, as it would be installed.
func Read(ctx context.Context, target spec.Target) ([]Object, error) {
	var objects []Object
	var errs []error

	for _, entry := range target.Manifests {
		contents, readErr := contentsOf(ctx, target.Dir, entry)
		parsed, parseErr := parse(contents...)

		err := errors.Join(readErr, parseErr)
		if err == nil && len(parsed) == 0 {
			err = source.Position(target.Position).Errorf(
				"%s holds no manifests; mend it, or remove it from the target", entryName(entry))
		}

		objects = append(objects, parsed...)
		errs = append(errs, err)
	}

	moveToReleaseNamespaces(objects)
	return objects, source.Sorted(errs...)
}

func entryName(entry spec.Manifest) string {
	if entry.Data == nil && len(entry.Command) > 0 {
		return "the output of `" + strings.Join(entry.Command, " ") + "`"
	}
	return entry.Path
}

// contentsOf returns the bytes that an entry stands for, as entries that have Data.
// A command's output keeps its Command, which may name a namespace. dir is where a command runs.
func contentsOf(ctx context.Context, dir string, entry spec.Manifest) ([]spec.Manifest, error) {
	switch {
	case entry.Data != nil:
		return []spec.Manifest{entry}, nil

	case len(entry.Command) > 0:
		output, err := commandOutput(ctx, dir, entry.Command)
		if err != nil {
			return nil, err
		}
		return []spec.Manifest{{Path: entryName(entry), Command: entry.Command, Data: output}}, nil
	}

	return readPath(entry.Path)
}

// commandOutput returns what a command prints. It is not nil unless the command fails.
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
	if output == nil {
		output = []byte{}
	}
	return output, nil
}

// parse returns the objects in entries that have Data.
func parse(contents ...spec.Manifest) ([]Object, error) {
	var objects []Object
	var errs []error

	for _, content := range contents {
		documents, parseErr := source.Parse(content.Path, content.Data)
		nodes, listErr := source.Objects(documents)
		errs = append(errs, parseErr, listErr)

		helmArgs := helmTemplate(content.Command)
		for _, node := range nodes {
			raw, err := node.JSON()
			object := Object{Head: jsonval.HeadOf(raw), Node: node, JSON: raw, jsonErr: err}
			object.helmArgs = helmArgs
			object.inChartCRDs = object.Kind == crdKind && isInChartCRDs(content, node)
			objects = append(objects, object)

			// Helm would install a Deployment with a repeated key, so that is no
			// mistake until the object turns out to be needed.
			if err != nil && (object.isAdmission() || !json.Valid(raw)) {
				errs = append(errs, err)
			}
		}
	}

	return objects, errors.Join(errs...)
}
