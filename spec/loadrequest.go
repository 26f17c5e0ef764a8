package spec

import (
	"bytes"
	"encoding/json"
	"errors"
	"path/filepath"
	"strings"

	jsonpatch "github.com/evanphx/json-patch/v5"

	"github.com/unhook/unhook/internal/format"
	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/source"
	"github.com/unhook/unhook/internal/subresource"
)

// request builds a case's objects from its patches and its file's base.
func (l *loader) request(written format.Case, base json.RawMessage) Request {
	request := Request{
		Operation: Operation(written.Operation), Subresource: written.Subresource, Legacy: written.Legacy,
		Method: Method(written.Method), Manager: written.Manager,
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

	// A case is checked without its suite, so one that makes sense only by the suite's method takes it here.
	if request.Manager != "" && request.method(l.method) == MethodApply {
		request.Method = MethodApply
	}

	start := firstPresent(request.Object, request.OldObject, base)
	switch {
	case start == nil:
		l.note(written.At.Errorf("this case has no object; give it one, or give the file a base"))
	case request.sendsOwnKind():
		return l.withOwnKind(request, written.Patch)
	case request.Effect() == Update && written.Patch.Exists() && isSameJSON(start, request.OldObject):
		return l.withPatchOfOld(request, written.Patch)
	default:
		request.Object = l.patch(start, written.Patch)
	}
	return request
}

func isSameJSON(a, b json.RawMessage) bool {
	return bytes.Equal(a, b) || jsonval.Equal(jsonval.ValueOf(a), jsonval.ValueOf(b))
}

// withPatchOfOld keeps the patch beside what it makes, since a suite may send either.
func (l *loader) withPatchOfOld(request Request, written source.Node) Request {
	if request.Patch = l.patchJSON(written); request.Patch == nil {
		return request
	}

	patched, err := jsonval.ApplyPatch(request.OldObject, request.Patch)
	request.Object = patched

	// The server patches the stored object, which may have defaults that the written one lacks.
	mayApplyOnceStored := errors.Is(err, jsonpatch.ErrMissing) || errors.Is(err, jsonpatch.ErrInvalidIndex) ||
		errors.Is(err, jsonpatch.ErrTestFailed)
	switch {
	case mayApplyOnceStored && request.method(l.method) == MethodPatch:
		request.Method = MethodPatch
	case err != nil:
		l.note(written.Errorf("the patch does not apply: %w", err))
	}
	return request
}

// withOwnKind gives the request what it says of such as a Scale, which a case may write as its object or its patch.
func (l *loader) withOwnKind(request Request, written source.Node) Request {
	if jsonval.HeadOf(request.Object).Kind == subresource.Of(request.Subresource).Kind {
		request.Object, request.Patch = nil, l.patch(request.Object, written)
		return request
	}

	// In a file with no base, `oldPatch: {}` makes the object the old one.
	if isSameJSON(request.Object, request.OldObject) {
		request.Object = nil
	}
	request.Patch = l.patchJSON(written)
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

func (l *loader) patch(object json.RawMessage, written source.Node) json.RawMessage {
	if !written.Exists() {
		return object
	}
	patch := l.patchJSON(written)
	if patch == nil {
		return nil
	}

	patched, err := jsonval.ApplyPatch(object, patch)
	if err != nil {
		l.note(written.Errorf("the patch does not apply: %w", err))
	}
	return patched
}

// patchJSON returns nil for what is not written, and for a mistake.
func (l *loader) patchJSON(written source.Node) json.RawMessage {
	if !written.Exists() {
		return nil
	}

	patch, err := readPatch(written)
	l.note(err)
	return patch
}

func readPatch(patch source.Node) (json.RawMessage, error) {
	if !patch.IsList() && !patch.IsMap() {
		return nil, patch.Errorf(
			"a patch must be a map (a merge patch) or a list (a JSON Patch); write {} for no change")
	}

	for _, operation := range patch.Items() {
		if path := operation.Get("path"); strings.Count(path.Text(), "/") > source.MaxDepth {
			return nil, path.Errorf("this path is deeper than the limit of %d levels; flatten the object",
				source.MaxDepth)
		}
	}

	return patch.JSON()
}
