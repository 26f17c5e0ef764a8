package main

import (
	"fmt"
	"os"
	"sync"
	"time"

	"golang.org/x/term"
)

// eraseLine returns to the start of a terminal's line, and clears it.
const eraseLine = "\r\x1b[K"

// progress keeps one line of standard error up to date, if that is a terminal.
type progress struct {
	mutex sync.Mutex
	next  time.Time
	shown bool
	// starting says that the targets are slow to start. It is nil where no targets are awaited.
	starting *time.Timer
}

// newProgress stays quiet at first, so that short work shows nothing.
func newProgress() *progress { return &progress{next: time.Now().Add(500 * time.Millisecond)} }

// newRunProgress is for a run of cases, which is reported through [progress.answers].
func newRunProgress() *progress {
	p := newProgress()
	p.starting = time.AfterFunc(time.Second, func() { p.printf("starting the targets") })

	return p
}

func (p *progress) answers(done, total int) {
	p.starting.Stop()
	p.printf("%d of %d answers", done, total)
}

func (p *progress) printf(format string, args ...any) {
	p.mutex.Lock()
	defer p.mutex.Unlock()

	if time.Now().Before(p.next) {
		return
	}
	p.next = time.Now().Add(100 * time.Millisecond)

	if isTerminal(os.Stderr) {
		fmt.Fprintf(os.Stderr, eraseLine+format, args...)
		p.shown = true
	}
}

// clear takes the line away, before anything else is printed.
func (p *progress) clear() {
	if p.starting != nil {
		p.starting.Stop()
	}

	p.mutex.Lock()
	defer p.mutex.Unlock()

	if p.shown {
		fmt.Fprint(os.Stderr, eraseLine)
		p.shown = false
	}
}

// logPace spaces the lines of progress in a log, which keeps them all. CI may end a job that is long silent.
type logPace struct {
	last time.Time
	wait time.Duration
}

func newLogPace(start time.Time) *logPace { return &logPace{last: start, wait: 2 * time.Second} }

// isDue reports whether it is time for a line. The waits double, up to half a minute.
func (p *logPace) isDue(now time.Time) bool {
	if now.Sub(p.last) < p.wait {
		return false
	}

	p.last, p.wait = now, min(2*p.wait, 30*time.Second)
	return true
}

// isTerminal reports whether file is a terminal that understands escape sequences.
func isTerminal(file *os.File) bool {
	return term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"
}
