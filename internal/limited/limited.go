// Package limited has a buffer for what another program sends, which may have no end.
package limited

import (
	"bytes"
	"errors"
)

// ErrTooLarge is the error of a [Buffer] that was given more than it takes.
var ErrTooLarge = errors.New("too large")

// Buffer takes at most Max bytes. Once a write has failed, all later ones do.
type Buffer struct {
	Max int

	data       bytes.Buffer
	overflowed bool
}

func (b *Buffer) Write(data []byte) (int, error) {
	if b.overflowed || b.data.Len()+len(data) > b.Max {
		b.overflowed = true
		return 0, ErrTooLarge
	}
	return b.data.Write(data)
}

// Bytes returns all that was written, or [ErrTooLarge].
func (b *Buffer) Bytes() ([]byte, error) {
	if b.overflowed {
		return nil, ErrTooLarge
	}
	return b.data.Bytes(), nil
}
