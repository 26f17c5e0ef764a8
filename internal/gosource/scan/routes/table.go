package routes

import (
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/unhook/unhook/internal/gosource/scan/lang"
	"github.com/unhook/unhook/internal/lists"
)

// turn is one turn of a loop over a table, in which the columns of one row belong together.
type turn struct {
	// item is where the loop takes a row, and row counts from 1.
	item ssa.Value
	row  int
}

// itemAt returns the step to the item that an instruction takes at an index.
func itemAt(item, index ssa.Value, in *frame) selector {
	s := anItem
	if c, ok := index.(*ssa.Const); ok {
		s.row = int(c.Int64()) + 1
	} else if in.turn.item == item {
		s.row = in.turn.row
	}
	return s
}

// turns returns a frame for each row of the table that is gone through around an instruction, or else the frame itself.
func (f *Finder) turns(instruction ssa.Instruction, in *frame) []*frame {
	const maxRows = 64

	for block := instruction.Block(); block != nil; block = block.Idom() {
		for _, earlier := range block.Instrs {
			rows := f.rowsAt(earlier, in)
			if rows < 2 || rows > maxRows {
				continue
			}

			var frames []*frame
			for row := range rows {
				key := in.frameKey
				key.turn = turn{earlier.(ssa.Value), row + 1}
				frames = append(frames, f.frameOf(key))
			}
			return frames
		}
	}
	return []*frame{in}
}

// rowsAt returns the length of the literal list of structs from which an instruction takes each in turn, or 0.
func (f *Finder) rowsAt(instruction ssa.Instruction, in *frame) int {
	var list, index ssa.Value
	switch item := instruction.(type) {
	case *ssa.IndexAddr:
		list, index = item.X, item.Index
	case *ssa.Index:
		list, index = item.X, item.Index
	default:
		return 0
	}

	row := lang.Pointee(lang.Pointee(instruction.(ssa.Value).Type()))
	if _, isFixed := index.(*ssa.Const); isFixed || !is[*types.Struct](row) {
		return 0
	}
	for _, table := range only[*cell](f.terms(ref{list, in})) {
		if array, ok := lang.Pointee(table.root.value.Type()).(*types.Array); ok && table.parent == nil {
			return int(array.Len())
		}
	}
	return 0
}

// namedIn returns the turns whose row has the longest of the texts that are in a message. That may be all of them.
func (f *Finder) namedIn(message string, turns []*frame) []*frame {
	share := func(in *frame) (longest int) {
		if in.turn.item == nil {
			return 0
		}
		for _, words := range f.constantsIn(f.terms(ref{in.turn.item, in})).strings {
			if strings.Contains(message, words) && strings.Contains(words, " ") {
				longest = max(longest, len(words))
			}
		}
		return longest
	}

	best := slices.Max(lists.Map(turns, share))
	return lists.Filter(turns, func(in *frame) bool { return share(in) == best })
}
