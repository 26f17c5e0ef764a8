package spec

import (
	"encoding/json"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/unhook/unhook/internal/format"
	"github.com/unhook/unhook/internal/rawjson"
	"github.com/unhook/unhook/internal/source"
)

// LoadCases reads the case files that the paths name in fsys: files, folders or
// globs. With no path, it reads all of fsys.
func LoadCases(fsys fs.FS, paths ...string) ([]Case, error) {
	if len(paths) == 0 {
		paths = []string{"."}
	}
	l := &loader{files: source.Files{FS: fsys}}
	cases := l.corpus(Position{}, l.entries(paths))
	if err := source.Sorted(l.errs...); err != nil {
		return nil, err
	}
	return cases, nil
}

// entry is a file, folder or glob of cases, and where it is listed.
type entry struct {
	path string
	at   Position
}

func (l *loader) entries(paths []string) []entry {
	entries := make([]entry, len(paths))
	for i, path := range paths {
		entries[i].path = path
	}
	return entries
}

// corpus reads each file once, and none of the files in except.
func (l *loader) corpus(at Position, entries []entry, except ...string) []Case {
	var files []string
	for _, entry := range entries {
		found, err := l.files.Expand(entry.path)
		if err != nil {
			l.ok(entry.at.errorf("%w", err))
			continue
		}
		found = slices.DeleteFunc(found, func(file string) bool {
			name := filepath.Base(file)
			return strings.HasPrefix(name, "_") || slices.Contains(except, file) ||
				(file != entry.path && strings.TrimSuffix(name, filepath.Ext(name)) == "unhook")
		})
		if len(found) == 0 {
			l.ok(entry.at.errorf("%s holds no case file; add one that ends in .yaml and does not start with _", entry.path))
		}
		for _, file := range found {
			if file = filepath.Clean(file); !slices.Contains(files, file) {
				files = append(files, file)
			}
		}
	}
	cases := l.caseFiles(files)
	if len(cases) == 0 && len(l.errs) == 0 && l.keep == nil {
		l.ok(at.errorf("the corpus is empty, so a run would prove nothing; list a file that has cases"))
	}
	return cases
}

// caseFiles reads files side by side, since parsing is most of a short run.
func (l *loader) caseFiles(files []string) []Case {
	read := make([][]Case, len(files))
	loaders := make([]loader, len(files))
	inParallel(len(files), func(i int) {
		loaders[i] = loader{files: l.files, unanswered: l.unanswered, keep: l.keep}
		read[i] = loaders[i].caseFile(files[i])
	})
	for _, each := range loaders {
		l.errs = append(l.errs, each.errs...)
	}
	return slices.Concat(read...)
}

// maxObjectBytes bounds what the cases of one file make of their bases and patches.
const maxObjectBytes = 128 << 20

func (l *loader) caseFile(file string) []Case {
	documents, err := l.files.Read(file)
	l.ok(err)
	var cases []Case
	lines, size := map[string]int{}, 0
	for _, document := range documents {
		if document.Get("apiVersion").Exists() && !document.Get("cases").Exists() {
			l.ok(document.Errorf("this is an object, not a case file; if it is a base, start the file's name with _"))
			continue
		}
		var written format.CaseFile
		sound := l.ok(source.Decode(document, &written))
		base := l.base(file, written.Base)
		for _, each := range written.Cases {
			if first, twice := lines[each.Name]; twice && each.Name != "" {
				l.ok(each.At.Errorf("the case on line %d is also named %q; rename one", first, each.Name))
			}
			lines[each.Name] = each.At.Position().Line
			if l.keep != nil && !l.keep(file, each.Name) {
				continue
			}
			// What follows from a mistake already reported is no further mistake.
			if (sound || source.Decode(each.At, &format.Case{}) == nil) && (base != nil || !written.Base.Exists()) {
				c := l.oneCase(each, base)
				if size += len(c.Request.Object) + len(c.Request.OldObject); size > maxObjectBytes {
					l.ok(c.errorf("with this case, the file's objects pass the limit of %d MiB; make them smaller, or split the file", maxObjectBytes>>20))
					return nil
				}
				cases = append(cases, c)
			}
		}
	}
	return cases
}

func (l *loader) base(file string, written source.Node) json.RawMessage {
	if written.IsScalar() && !written.IsNull() {
		documents, err := l.files.Read(l.files.Resolve(filepath.Dir(file), written.Text()))
		if err != nil {
			l.ok(written.Errorf("%w", err))
			return nil
		}
		objects, err := source.Objects(documents)
		if !l.ok(err) {
			return nil
		}
		if len(objects) != 1 {
			l.ok(written.Errorf("%s holds %d objects; a base is exactly one", written.Text(), len(objects)))
			return nil
		}
		written = objects[0]
	}
	return l.object("base", written)
}

func (l *loader) object(key string, written source.Node) json.RawMessage {
	if !written.Exists() {
		return nil
	}
	if !written.IsMap() {
		l.ok(written.Errorf("%s must be a map", key))
		return nil
	}
	raw, err := written.JSON()
	if !l.ok(err) {
		return nil
	}
	return raw
}

func (l *loader) oneCase(written format.Case, base json.RawMessage) Case {
	before := len(l.errs)
	c := Case{
		Position: Position(written.At.Position()), Name: written.Name, Note: written.Note, Request: l.request(written, base),
		Expect: Verdict(written.Expect), Stored: l.object("stored", written.Stored), Warnings: written.Warnings,
	}
	if len(l.errs) == before {
		if err := c.Request.complete("").validate(); err != nil {
			l.ok(c.errorf("%w", err))
		}
	}
	for _, each := range written.Errors {
		expected := ExpectedError{Field: each.Field, Message: each.Message, Reason: each.Reason}
		if expected == (ExpectedError{}) {
			l.ok(each.At.Errorf("this error would match anything; give it a field, a message or a reason"))
		}
		c.Errors = append(c.Errors, expected)
	}
	switch {
	case strings.TrimSpace(c.Name) == "":
		l.ok(c.errorf("the name is empty; say what the case shows"))
	case l.unanswered:
	case c.Expect == "":
		l.ok(c.errorf(`"expect" is missing; add accepted or rejected, or let check --update fill it in`))
	case c.Expect == Accepted && c.Errors != nil:
		l.ok(written.At.Get("errors").Errorf("an accepted case has no errors; remove them, or expect rejected"))
	case c.Expect == Rejected && written.Errors != nil && c.Errors == nil:
		l.ok(written.At.Get("errors").Errorf("a rejection has at least one error; list it, or remove errors"))
	case c.Stored != nil && string(c.Stored) != "{}" && (c.Expect == Rejected || c.Request.Operation == Delete):
		l.ok(written.Stored.Errorf("a rejection or a DELETE stores nothing; remove stored"))
	}
	return c
}

func (l *loader) request(written format.Case, base json.RawMessage) Request {
	request := Request{Operation: Operation(written.Operation), Subresource: written.Subresource, Legacy: written.Legacy}
	if written.User != nil {
		request.User = &User{Name: written.User.Name, Groups: written.User.Groups}
	}
	for _, given := range written.Given {
		request.Given = append(request.Given, l.object("a given object", given))
	}
	before := len(l.errs)
	request.OldObject = l.object("oldObject", written.OldObject)
	request.Object = l.object("object", written.Object)
	if written.OldPatch.Exists() {
		switch {
		case written.OldObject.Exists():
			l.ok(written.OldPatch.Errorf("oldObject and oldPatch both give the old object; keep one"))
		case base != nil:
			request.OldObject = l.patch(base, written.OldPatch)
		case request.Object != nil:
			request.OldObject = l.patch(request.Object, written.OldPatch)
		default:
			l.ok(written.OldPatch.Errorf("oldPatch needs a base; give the file one, or use oldObject"))
		}
	}
	if len(l.errs) > before || (request.Operation == Delete && !written.Patch.Exists()) {
		return request
	}
	for _, start := range []json.RawMessage{request.Object, request.OldObject, base} {
		if start != nil {
			request.Object = l.patch(start, written.Patch)
			return request
		}
	}
	l.ok(written.At.Errorf("this case has no object; give it one, or give the file a base"))
	return request
}

func (l *loader) patch(object json.RawMessage, patch source.Node) json.RawMessage {
	if !patch.Exists() {
		return object
	}
	apply := rawjson.Merge
	if patch.IsList() {
		apply = rawjson.Patch
	} else if !patch.IsMap() {
		l.ok(patch.Errorf("a patch must be a map (a merge patch) or a list (a JSON Patch); write {} for no change"))
		return nil
	}
	for _, operation := range patch.Items() {
		if path := operation.Get("path"); strings.Count(path.Text(), "/") > source.MaxDepth {
			l.ok(path.Errorf("this path is deeper than the limit of %d levels; flatten the object", source.MaxDepth))
			return nil
		}
	}
	raw, err := patch.JSON()
	if !l.ok(err) {
		return nil
	}
	patched, err := apply(object, raw)
	if err != nil {
		l.ok(patch.Errorf("the patch does not apply: %w", err))
	}
	return patched
}
