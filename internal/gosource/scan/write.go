package scan

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/unhook/unhook/internal/gosource/scan/lang"
	"github.com/unhook/unhook/internal/lists"
)

// write is the setting of a struct's field, or of a map's item with a constant key.
type write struct {
	ssa.Instruction
	holder, value ssa.Value
	key           string
}

func writeOf(instruction ssa.Instruction) (write, bool) {
	switch i := instruction.(type) {
	case *ssa.Store:
		if field, ok := i.Addr.(*ssa.FieldAddr); ok {
			return write{i, field.X, i.Val, keyOf(field.X.Type(), field.Field)}, true
		}
	case *ssa.MapUpdate:
		if key, ok := stringOf(i.Key); ok {
			return write{i, i.Map, i.Value, key}, true
		}
	}
	return write{}, false
}

func writesIn(function *ssa.Function) []write {
	var writes []write
	for instruction := range instructions(function) {
		if w, ok := writeOf(instruction); ok {
			writes = append(writes, w)
		}
	}
	return writes
}

// writesTo returns the writes to a struct or map, and to the structs within it, in the function that has it.
func writesTo(holder ssa.Value) []write {
	var writes []write
	for _, use := range uses(holder) {
		if w, ok := writeOf(use); ok && w.holder == holder {
			writes = append(writes, w)
		}

		field, ok := use.(*ssa.FieldAddr)
		if !ok {
			continue
		}
		for _, use := range uses(field) {
			if w, ok := writeOf(use); ok && w.holder == holder {
				writes = append(writes, w)
			}
		}
		writes = append(writes, writesTo(field)...)
	}
	return writes
}

// literalOf returns the struct or map that a value is written as, or nil.
func literalOf(value ssa.Value) ssa.Value {
	value = unboxed(value)
	if address := addressOf(value); address != nil {
		value = address
	}

	switch v := value.(type) {
	case *ssa.MakeMap:
		return v
	case *ssa.Alloc:
		_, isStruct := lang.Pointee(v.Type()).Underlying().(*types.Struct)
		isCopy := slices.ContainsFunc(uses(v), func(use ssa.Instruction) bool {
			store, ok := use.(*ssa.Store)
			return ok && store.Addr == v && !is[*ssa.Const](store.Val)
		})
		if isStruct && !isCopy {
			return v
		}
	}
	return nil
}

// messageIn returns the writes that give a status its words, or nil.
func messageIn(writes []write) []write {
	for _, key := range []string{"message", "reason"} {
		if found := lists.Filter(writes, func(w write) bool { return w.key == key }); len(found) > 0 {
			return found
		}
	}
	return nil
}
