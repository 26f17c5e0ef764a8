package proc

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"sync"
)

// Tail keeps the end of what is written to it.
type Tail struct {
	mutex sync.Mutex
	end   []byte
}

const (
	tailBytes = 8 << 10
	tailLines = 30
)

func (t *Tail) Write(data []byte) (int, error) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.end = append(t.end, data...)
	t.end = t.end[max(len(t.end)-tailBytes, 0):]
	return len(data), nil
}

// String returns the last lines, to follow a clause of an error message.
func (t *Tail) String() string {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	text := strings.TrimSpace(strings.ToValidUTF8(string(t.end), "?"))
	if text == "" {
		return "it printed nothing"
	}
	lines := strings.Split(text, "\n")
	return "its output ends:\n    " + strings.Join(lines[max(len(lines)-tailLines, 0):], "\n    ")
}

// ErrTooLarge is what a Limited buffer answers when it is full.
var ErrTooLarge = errors.New("too large")

// Limited is a buffer that takes at most Max bytes.
type Limited struct {
	Max    int
	buffer bytes.Buffer
	full   bool
}

func (l *Limited) Write(data []byte) (int, error) {
	if l.full = l.full || l.buffer.Len()+len(data) > l.Max; l.full {
		return 0, ErrTooLarge
	}
	return l.buffer.Write(data)
}

// Bytes returns what was written, or ErrTooLarge.
func (l *Limited) Bytes() ([]byte, error) {
	if l.full {
		return nil, ErrTooLarge
	}
	return l.buffer.Bytes(), nil
}

// Output runs cmd to its end, and returns its standard output of at most limit bytes.
func Output(ctx context.Context, cmd *exec.Cmd, limit int) ([]byte, error) {
	stdout, stderr := &Limited{Max: limit}, &Tail{}
	cmd.Stdout, cmd.Stderr = stdout, stderr
	process, err := Start(cmd)
	if err != nil {
		return nil, err
	}
	select {
	case <-process.Exited():
	case <-ctx.Done():
	}
	process.Stop()
	output, err := stdout.Bytes()
	switch {
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case err != nil:
		return nil, fmt.Errorf("it printed more than the limit of %d MiB", limit>>20)
	case process.Err() != nil && !errors.Is(process.Err(), exec.ErrWaitDelay):
		return nil, fmt.Errorf("%w; %s", process.Err(), stderr)
	}
	return output, nil
}
