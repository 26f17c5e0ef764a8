package routes

import (
	"go/types"
	"slices"
	"strings"

	"github.com/unhook/unhook/internal/gosource"
	"github.com/unhook/unhook/internal/gosource/scan/lang"
)

// read is a part of an object. A pointer to it is the same read.
type read struct {
	origin origin
	// kind is the name of the object's type, once that is known.
	kind string
	// path is as in [gosource.Field], and key the constant under which its last map is looked up.
	path, key string
	// isPointer says that its zero value is not the same as its absence, and isText that it is a string.
	isPointer, isText bool
	// isFlag says that it is read as a boolean.
	isFlag bool
}

// origin is the object that something is read in.
type origin int

const (
	fresh origin = iota
	old
	// somewhere is a part of the request's object of which only the type is known.
	somewhere
	// sibling is an object that the webhook gets from the cluster.
	sibling
	// envelope is the request around the objects.
	envelope
)

var operation = read{origin: envelope, path: "operation"}

func (r read) field() gosource.Field {
	field := gosource.Field{
		Path: r.path, Old: r.origin == old, Sibling: r.origin == sibling, Request: r.origin == envelope,
	}
	if r.key != "" {
		field.Keys = []string{r.key}
	}
	return field
}

func (r read) child(name string) read {
	if r == (read{origin: envelope}) {
		switch strings.ToLower(name) {
		case "object":
			return read{origin: fresh}
		case "oldobject":
			return read{origin: old}
		case "name", "namespace":
			return read{origin: fresh, path: "metadata." + name}
		}
	}

	r.path, r.isPointer, r.isText = strings.TrimPrefix(r.path+"."+name, "."), false, false
	return r
}

// entry returns the value under a key of a map, or under any if the key is "".
func (r read) entry(key string) read {
	r.path, r.key, r.isPointer, r.isText = r.path+"[*]", key, false, true
	return r
}

// selector is a step into a value: to a field of a struct, or to the items or keys of a collection.
type selector struct {
	owner types.Type
	index int
	// row is that of one item of a list, counted from 1, or 0 for any.
	row int
}

var anItem, aKey = selector{index: -1}, selector{index: -2}

func fieldAt(owner types.Type, index int) selector {
	return selector{owner: lang.Pointee(owner), index: index}
}

func (s selector) variable() *types.Var { return s.owner.Underlying().(*types.Struct).Field(s.index) }

// jsonName returns "" for a field that adds nothing to a path: it is inline, or in a type that decodes itself.
func (s selector) jsonName() string {
	name, _, _ := strings.Cut(tagsOf(s.owner)[s.index], ",")
	switch {
	case name != "" && name != "-":
		return name
	case s.variable().Embedded() || hasMethod(s.owner, "UnmarshalJSON"):
		return ""
	}
	return lowerFirst(s.variable().Name())
}

// part returns the address of a part of a value.
func (f *Finder) part(terms []term, s selector) []term {
	// A request is known by its type alone, since a program has none but the one that it answers.
	switch {
	case s.owner != nil && isRequest(s.owner):
		return certain(read{origin: envelope}.child(s.jsonName()))
	case s.owner != nil && isReview(s.owner) && strings.EqualFold(s.jsonName(), "request"):
		return certain(read{origin: envelope})
	case s.owner != nil && isReview(s.owner):
		return unknown
	}

	return f.each(terms, func(m meaning) []term {
		// Only a list that is written out has rows.
		s := s
		if _, ok := m.(*cell); !ok {
			s.row = 0
		}

		switch m := m.(type) {
		case read:
			return certain(m.part(s))
		case *cell:
			return certain(f.cellOf(cellKey{root: m.root, parent: m, selector: s}))
		case *heap:
			return f.each(m.parts, func(part meaning) []term { return f.part(certain(part), s) })
		case *result:
			return f.resultPart(m, s)
		case opaque:
			return f.setting(s)
		}
		return nil
	})
}

func (f *Finder) items(terms []term) []term { return f.load(f.part(terms, anItem)) }
func (f *Finder) keys(terms []term) []term  { return f.load(f.part(terms, aKey)) }

func (r read) part(s selector) read {
	switch {
	case s == aKey:
		r.path, r.key, r.isPointer = r.path+"[key]", "", false
		return r
	case s == anItem && r.origin == sibling && isAmong(r.path, "", "items"):
		return read{origin: sibling}
	case s == anItem:
		return r.entry(r.key)
	}

	if r.path == "" && r.kind == "" && r.origin != somewhere && r.origin != envelope {
		r.kind = kindOf(s.owner)
	}
	if name := s.jsonName(); name != "" {
		r = r.child(name)
		if t := s.variable().Type(); r.path != "" {
			r.isPointer, r.isText = is[*types.Pointer](t), isString(lang.Pointee(t))
		}
	}
	return r
}

// asserted gives an object the kind that it is asserted to have.
func (f *Finder) asserted(terms []term, t types.Type) []term {
	return f.each(terms, func(m meaning) []term {
		object, ok := m.(read)
		c, isCell := m.(*cell)

		switch {
		case isCell && c.parent == nil && isTagged(t) && isTagged(c.root.value.Type()):
			if !types.Identical(lang.Pointee(c.root.value.Type()), lang.Pointee(t)) {
				return nil
			}
			return certain(m)
		case !ok || object.path != "" || object.origin == somewhere || kindOf(t) == "":
			return certain(m)
		case object.kind != "" && object.kind != kindOf(t):
			return nil
		}

		object.kind = kindOf(t)
		return certain(object)
	})
}

func isRooted(r read) bool { return r.origin != somewhere }

// lookup returns what maps of a type hold under a key.
func (f *Finder) lookup(maps, key []term, t types.Type) []term {
	names := only[text](key)
	if isUntyped(t) && slices.Equal(names, []text{"request"}) && !slices.ContainsFunc(only[read](maps), isRooted) {
		return certain(read{origin: envelope})
	}

	return f.each(maps, func(m meaning) []term {
		switch m := m.(type) {
		case read:
			if len(names) == 0 {
				return certain(m.entry(""))
			}

			var entries []term
			for _, name := range names {
				if isUntyped(t) {
					entries = append(entries, term{m.child(string(name)), always})
				} else {
					entries = append(entries, term{m.entry(string(name)), always})
				}
			}
			return entries
		case *cell:
			if collection, ok := t.Underlying().(*types.Map); ok {
				return f.stored(m, key, collection.Elem())
			}
		}
		return f.items(certain(m))
	})
}
