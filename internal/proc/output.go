package proc

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"sync"

	"github.com/unhook/unhook/internal/limited"
)

// Output runs cmd to its end, and returns its standard output of at most limit bytes.
// If cmd fails, the error has the end of its standard error.
func Output(ctx context.Context, cmd *exec.Cmd, limit int) ([]byte, error) {
	stdout, stderr := &limited.Buffer{Max: limit}, &Tail{}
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
	case errors.Is(process.Err(), exec.ErrWaitDelay):
		return output, nil // the command succeeded, and left a child that held its output open
	case process.Err() != nil:
		return nil, fmt.Errorf("%w; %s", process.Err(), stderr)
	}
	return output, nil
}

// Tail keeps the end of a process's output, for an error message. It is safe for concurrent use.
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
