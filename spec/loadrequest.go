package spec

import (
	"encoding/json"
	"path/filepath"
	"strings"

	"github.com/unhook/unhook/internal/format"
	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/source"
)

// request builds a case's objects from its patches and its file's base.
func (l *loader) request(written format.Case, base json.RawMessage) Request {
	request := Request{
		Operation: Operation(written.Operation), Subresource: written.Subresource, Legacy: written.Legacy,
	}
	if written.User != nil {
		request.User = &User{Name: written.User.Name, Groups: written.User.Groups}
	}
	for _, given := range written.Given {
		request.Given = append(request.Given, l.object("a given object", given))
	}

	mistakes := len(l.errs)
	request.Object = l.object("object", written.Object)
	request.OldObject = l.oldObject(written, firstPresent(base, request.Object))
	if len(l.errs) > mistakes || (request.Operation == Delete && !written.Patch.Exists()) {
		return request
	}

	start := firstPresent(request.Object, request.OldObject, base)
	if start == nil {
		l.note(written.At.Errorf("this case has no object; give it one, or give the file a base"))
		return request
	}

	request.Object = l.patch(start, written.Patch)
	return request
}

func firstPresent(objects ...json.RawMessage) json.RawMessage {
	for _, object := range objects {
		if object != nil {
			return object
		}
	}
	return nil
}

func (l *loader) oldObject(written format.Case, base json.RawMessage) json.RawMessage {
	old := l.object("oldObject", written.OldObject)

	switch {
	case !written.OldPatch.Exists():
	case written.OldObject.Exists():
		l.note(written.OldPatch.Errorf("oldObject and oldPatch both give the old object; keep one"))
	case base == nil:
		l.note(written.OldPatch.Errorf("oldPatch needs a base; give the file one, or use oldObject"))
	default:
		old = l.patch(base, written.OldPatch)
	}

	return old
}

// base returns a file's base, which is an object or the path of one.
func (l *loader) base(file string, written source.Node) json.RawMessage {
	if !written.IsScalar() || written.IsNull() {
		return l.object("base", written)
	}

	documents, err := l.files.Read(l.files.Resolve(filepath.Dir(file), written.Text()))
	if err != nil {
		l.note(written.Errorf("%w", err))
		return nil
	}

	objects, err := source.Objects(documents)
	if err == nil && len(objects) != 1 {
		err = written.Errorf("%s holds %d objects; a base is exactly one", written.Text(), len(objects))
	}
	if err != nil {
		l.note(err)
		return nil
	}

	return l.object("base", objects[0])
}

// object returns nil for what is not written, and for a mistake. key names it in the error.
func (l *loader) object(key string, written source.Node) json.RawMessage {
	if !written.Exists() {
		return nil
	}
	if !written.IsMap() {
		l.note(written.Errorf("%s must be a map", key))
		return nil
	}

	raw, err := written.JSON()
	if err != nil {
		l.note(err)
		return nil
	}
	return raw
}

func (l *loader) patch(object json.RawMessage, patch source.Node) json.RawMessage {
	if !patch.Exists() {
		return object
	}

	patched, err := applyPatch(object, patch)
	l.note(err)
	return patched
}

func applyPatch(object json.RawMessage, patch source.Node) (json.RawMessage, error) {
	apply := jsonval.Merge
	if patch.IsList() {
		apply = jsonval.Patch
	} else if !patch.IsMap() {
		return nil, patch.Errorf(
			"a patch must be a map (a merge patch) or a list (a JSON Patch); write {} for no change")
	}

	for _, operation := range patch.Items() {
		if path := operation.Get("path"); strings.Count(path.Text(), "/") > source.MaxDepth {
			return nil, path.Errorf("this path is deeper than the limit of %d levels; flatten the object",
				source.MaxDepth)
		}
	}

	raw, err := patch.JSON()
	if err != nil {
		return nil, err
	}

	patched, err := apply(object, raw)
	if err != nil {
		return nil, patch.Errorf("the patch does not apply: %w", err)
	}
	return patched, nil
}
