package kustomize

import (
	"bytes"
	"cmp"
	"maps"
	"slices"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/source"
)

// layOut breaks a rendered object's JSON into lines, so that each field is on the line where it
// is written. Whoever reads the result then places a mistake in the file that a person can mend.
func layOut(rendered []byte, written source.Node) ([]byte, error) {
	value, err := jsonval.Decode(rendered)
	if err != nil {
		return nil, written.Errorf("%w", err)
	}

	l := layout{line: 1}
	l.value(value, written)
	return l.out.Bytes(), nil
}

type layout struct {
	out  bytes.Buffer
	line int
}

// moveTo goes down to a line, and never back up.
func (l *layout) moveTo(line int) {
	for ; l.line < line; l.line++ {
		l.out.WriteByte('\n')
	}
}

// value writes a value. written is its counterpart, which may be absent.
func (l *layout) value(value jsonval.Value, written source.Node) {
	l.moveTo(written.Position().Line)

	switch value := value.(type) {
	case jsonval.Map:
		l.members(value, written)
	case jsonval.List:
		l.items(value, written)
	default:
		l.out.Write(jsonval.Encode(value))
	}
}

// members writes a map in its written order. Members that are new come first, and so stand on its first line.
func (l *layout) members(members jsonval.Map, written source.Node) {
	entries, _ := written.Entries() // the sources have no mistakes
	byKey := map[string]source.Entry{}
	for _, entry := range entries {
		byKey[entry.Key] = entry
	}

	keys := slices.SortedFunc(maps.Keys(members), func(a, b string) int {
		return cmp.Or(byKey[a].Line-byKey[b].Line, cmp.Compare(a, b))
	})

	l.out.WriteByte('{')
	for i, key := range keys {
		if i > 0 {
			l.out.WriteByte(',')
		}
		l.moveTo(byKey[key].Line)
		l.out.Write(jsonval.Encode(key))
		l.out.WriteByte(':')
		l.value(members[key], byKey[key].Value)
	}
	l.out.WriteByte('}')
}

func (l *layout) items(items jsonval.List, written source.Node) {
	l.out.WriteByte('[')
	for i, counterpart := range counterparts(items, written.Items()) {
		if i > 0 {
			l.out.WriteByte(',')
		}
		l.value(items[i], counterpart)
	}
	l.out.WriteByte(']')
}

// counterparts returns the written form of each item: the one that is equal to it, or
// else the one in its place, unless that has an equal of its own.
func counterparts(items jsonval.List, written []source.Node) []source.Node {
	found := make([]source.Node, len(items))
	texts := lists.Map(written, func(item source.Node) string {
		raw, _ := item.JSON() // the sources have no mistakes
		return string(jsonval.Canonical(raw))
	})
	taken := make([]bool, len(written))

	for i, item := range items {
		if j := slices.Index(texts, string(jsonval.Canonical(jsonval.Encode(item)))); j >= 0 {
			found[i], taken[j], texts[j] = written[j], true, ""
		}
	}
	for i := range min(len(items), len(written)) {
		if !found[i].Exists() && !taken[i] {
			found[i] = written[i]
		}
	}
	return found
}
