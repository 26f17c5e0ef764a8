package counters

import (
	"encoding/binary"
	"errors"
)

// This file reads the two formats of Go's internal/coverage, which cannot be imported. They date from Go 1.20.

const (
	metaMagic, countersMagic = "\x00cvm", "\x00cwm"
	formatVersion            = 1

	atomicMode, perBlock = 3, 1
	varintFlavor         = 2
)

var errFormat = errors.New("its Go release writes counters in a format that unhook does not know; upgrade unhook")

// meta says what each counter of a program counts.
type meta struct {
	hash     string
	packages []coveredPackage
}

type coveredPackage struct {
	path      string
	functions []function
}

// function has the units of the literals within it too.
type function struct {
	file  string
	units []unit
}

// unit is a run of statements that has one counter. end is just past it.
type unit struct{ start, end point }

type point struct{ line, column int }

func decodeMeta(data []byte) (*meta, error) {
	d := &decoder{data: data}
	if !d.opens(metaMagic) {
		return nil, errFormat
	}

	length, count := d.uint64(), d.uint64()
	m := &meta{hash: string(d.take(16))}
	d.take(8) // where a table of strings is, which is not used
	if length != uint64(len(data)) || d.byte() != atomicMode || d.byte() != perBlock {
		return nil, errFormat
	}
	d.take(6)

	for i := uint64(0); i < count && !d.failed; i++ {
		blob := &decoder{data: data}
		blob.take(d.uint64())
		m.packages = append(m.packages, decodePackage(blob))
		d.failed = d.failed || blob.failed
	}

	if d.failed {
		return nil, errFormat
	}
	return m, nil
}

func decodePackage(d *decoder) coveredPackage {
	d.take(8) // its length and its name
	path := d.uint32()
	d.take(28) // its module, its hash, padding and the number of strings
	count := d.uint32()
	d.take(4 * count) // the offsets of the functions, which follow each other

	var table []string
	for left := d.varint(); left > 0 && !d.failed; left-- {
		table = append(table, string(d.take(d.varint())))
	}
	lookUp := func(index uint64) string {
		if index >= uint64(len(table)) {
			d.failed = true
			return ""
		}
		return table[index]
	}

	pkg := coveredPackage{path: lookUp(path)}
	for ; count > 0 && !d.failed; count-- {
		units := d.varint()
		d.varint() // its name
		f := function{file: lookUp(d.varint())}

		for ; units > 0 && !d.failed; units-- {
			f.units = append(f.units, unit{start: d.point(), end: d.point()})
			d.varint() // the number of statements
		}
		d.varint() // whether it is a literal
		pkg.functions = append(pkg.functions, f)
	}
	return pkg
}

// functionID is a function's place in a [meta].
type functionID struct{ pkg, function int }

// decodeCounters calls visit for each function that has run, with a counter for each of its units.
func (m *meta) decodeCounters(data []byte, visit func(functionID, []uint32)) error {
	d := &decoder{data: data}
	if !d.opens(countersMagic) || string(d.take(16)) != m.hash || d.byte() != varintFlavor {
		return errFormat
	}
	d.take(7) // the byte order, which varints lack, and padding

	count := d.uint64()
	d.take(d.uint32() + d.uint32()) // the program's arguments

	var counters []uint32
	for ; count > 0 && !d.failed; count-- {
		size, pkg, function := d.varint(), d.varint(), d.varint()
		if !m.has(pkg, function, size) {
			return errFormat
		}

		counters = counters[:0]
		for range size {
			counters = append(counters, uint32(d.varint()))
		}
		visit(functionID{int(pkg), int(function)}, counters)
	}

	const footerSize = 16
	if d.failed || len(d.data) != footerSize || string(d.take(4)) != countersMagic {
		return errFormat
	}
	return nil
}

// has reports whether there is such a function, with so many units.
func (m *meta) has(pkg, function, units uint64) bool {
	if pkg >= uint64(len(m.packages)) {
		return false
	}

	functions := m.packages[pkg].functions
	return function < uint64(len(functions)) && uint64(len(functions[function].units)) == units
}

// decoder reads little-endian data. Past the end it reads zeros, and has failed.
type decoder struct {
	data   []byte
	failed bool
}

func (d *decoder) take(size uint64) []byte {
	if size > uint64(len(d.data)) {
		d.data, d.failed = nil, true
		return make([]byte, min(size, 8))
	}

	taken := d.data[:size]
	d.data = d.data[size:]
	return taken
}

func (d *decoder) opens(magic string) bool {
	return string(d.take(4)) == magic && d.uint32() == formatVersion
}

func (d *decoder) byte() byte     { return d.take(1)[0] }
func (d *decoder) uint32() uint64 { return uint64(binary.LittleEndian.Uint32(d.take(4))) }
func (d *decoder) uint64() uint64 { return binary.LittleEndian.Uint64(d.take(8)) }
func (d *decoder) point() point   { return point{line: int(d.varint()), column: int(d.varint())} }

func (d *decoder) varint() uint64 {
	value, size := binary.Uvarint(d.data)
	if size <= 0 {
		d.data, d.failed = nil, true
		return 0
	}

	d.data = d.data[size:]
	return value
}
