package audit

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/manifest"
	"github.com/unhook/unhook/internal/manifest/kustomize"
	"github.com/unhook/unhook/internal/source"
)

const (
	// maxMistakes ends the reading of input that is not manifests at all.
	maxMistakes = 20
	// batchSize objects are judged side by side, and no more are held at once.
	batchSize = 128
	stdinPath = "-"
)

// input is what has been read so far.
type input struct {
	// Of the objects that were read, some were taken to be judged, and some passed over.
	read, taken int
	passedOver  map[schema.GroupKind]int
	batch       []object
	mistakes    []error
	// strays are the files that hold no objects, and kustomizations those that were not applied.
	strays, kustomizations []string
}

// object is one object of the input.
type object struct {
	raw json.RawMessage
	// line names it, and belongs at index among the lines.
	line  line
	index int
	// hasStatus says that its kind has a status subresource.
	hasStatus bool
}

// expand lists the files to read, each once.
func expand(options Options) ([]string, error) {
	var files []string
	for _, path := range options.Paths {
		if path == stdinPath {
			if options.Stdin == nil {
				return nil, errors.New("the path - stands for Stdin, which is not set")
			}
			files = append(files, path)
			continue
		}

		found, err := source.Files{}.Expand(path)
		if err != nil {
			return nil, err
		}
		if len(found) == 0 {
			return nil, fmt.Errorf("%s holds no file that ends in .yaml, .yml or .json", path)
		}
		files = append(files, found...)
	}

	return lists.Distinct(files), nil
}

// readAll reads and judges the files, until they end, ctx ends, or the mistakes are too many.
func (a *auditor) readAll(ctx context.Context, files []string) {
	a.passedOver = map[schema.GroupKind]int{}

	for _, file := range files {
		if a.goesOn(ctx) {
			a.readFile(ctx, file)
		}
	}
	a.judgeBatch(ctx)

	if ctx.Err() != nil {
		a.mistakes = append(a.mistakes, errors.New("the audit was stopped before the end of its input"))
	}
}

func (a *auditor) goesOn(ctx context.Context) bool {
	return ctx.Err() == nil && len(a.mistakes) < maxMistakes
}

func (a *auditor) readFile(ctx context.Context, name string) {
	if name == stdinPath {
		a.readStream(ctx, "stdin", untilDone(ctx, a.options.Stdin))
		return
	}

	if kustomize.HasName(name) {
		a.kustomizations = append(a.kustomizations, name)
	} else if !slices.Contains(a.options.Paths, name) && manifest.IsStray(name) {
		a.strays = append(a.strays, name)
		return
	}

	file, err := os.Open(name)
	if err != nil {
		a.mistakes = append(a.mistakes, err)
		return
	}
	defer func() { _ = file.Close() }()

	a.readStream(ctx, name, file)
}

func (a *auditor) readStream(ctx context.Context, name string, stream io.Reader) {
	isEmpty := true
	source.Stream(name, stream, func(node source.Node, err error) bool {
		isEmpty = false
		if err == nil {
			err = a.take(node)
		}
		if ctx.Err() == nil {
			a.mistakes = append(a.mistakes, source.Flatten(err)...)
		}

		if len(a.batch) == batchSize {
			a.judgeBatch(ctx)
		}
		return a.goesOn(ctx)
	})

	if isEmpty && !kustomize.HasName(name) {
		a.strays = append(a.strays, name) // it may be all that a failed export left
	}
}

// untilDone lets Ctrl-C end a wait for a terminal or a slow pipe.
func untilDone(ctx context.Context, stream io.Reader) io.Reader {
	reader, writer := io.Pipe()
	stop := context.AfterFunc(ctx, func() { writer.CloseWithError(ctx.Err()) })

	go func() {
		defer stop()
		_, err := io.Copy(writer, stream)
		writer.CloseWithError(err)
	}()

	return reader
}

// take adds an object to the batch, or counts it as passed over.
func (a *auditor) take(node source.Node) error {
	a.read++
	if a.options.Progress != nil {
		a.options.Progress(a.read)
	}

	kind := schema.FromAPIVersionAndKind(node.Get("apiVersion").Text(), node.Get("kind").Text())
	if !a.kinds.judged(kind) {
		return a.passOver(node, kind)
	}

	raw, err := node.JSON()
	if err != nil {
		return err
	}

	a.taken++
	a.batch = append(a.batch, object{
		raw:       jsonval.Respell(raw),
		line:      lineOf(node),
		index:     len(a.lines),
		hasStatus: a.kinds.hasStatus(kind, node.Get("status").Exists()),
	})
	a.lines = append(a.lines, line{}) // filled in once it is judged
	return nil
}

// passOver counts an object of another kind, unless it is a server's error, or its kind looks like a typo.
func (a *auditor) passOver(node source.Node, kind schema.GroupVersionKind) error {
	if kind.GroupKind() == (schema.GroupKind{Kind: "Status"}) && node.Get("status").Text() == metav1.StatusFailure {
		return node.Errorf("this is a server's error %q, in place of objects; export them again",
			node.Get("message").Text())
	}

	isRealKind := node.Get("metadata", "uid").Exists() || scheme.Scheme.Recognizes(kind)
	if meant, near := a.kinds.meant(kind.GroupKind()); near && !isRealKind {
		return node.Errorf("no target knows %s; did you mean %s? If not, add its CRD to the targets",
			kind.GroupKind(), meant)
	}

	a.passedOver[kind.GroupKind()]++
	a.lines = append(a.lines, lineOf(node))
	return nil
}
