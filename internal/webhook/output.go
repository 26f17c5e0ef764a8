package webhook

import (
	"slices"
	"sync"

	"github.com/unhook/unhook/internal/proc"
)

// recentBytes is enough for the stacks of many calls that panic at once.
const recentBytes = 512 << 10

// output is what a webhook has printed: its last lines, and what it printed during a call.
// It is safe for concurrent use.
type output struct {
	proc.Tail

	mutex  sync.Mutex
	recent []byte
	// dropped counts the bytes that came before recent.
	dropped int
}

func (o *output) Write(data []byte) (int, error) {
	o.mutex.Lock()
	defer o.mutex.Unlock()

	o.recent = append(o.recent, data...)
	if excess := len(o.recent) - recentBytes; excess > recentBytes {
		o.recent, o.dropped = slices.Clone(o.recent[excess:]), o.dropped+excess
	}
	return o.Tail.Write(data)
}

// offset returns how many bytes have been printed.
func (o *output) offset() int {
	o.mutex.Lock()
	defer o.mutex.Unlock()

	return o.dropped + len(o.recent)
}

// since returns what is left of the bytes from an offset on.
func (o *output) since(offset int) string {
	o.mutex.Lock()
	defer o.mutex.Unlock()

	return string(o.recent[max(offset-o.dropped, 0):])
}
