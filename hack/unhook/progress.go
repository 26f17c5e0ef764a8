package main

import (
	"fmt"
	"os"
	"sync"
	"time"

	"golang.org/x/term"
)

// progress keeps one line of standard error up to date, if that is a terminal.
type progress struct {
	mutex sync.Mutex
	next  time.Time
	shown bool
}

// newProgress stays quiet at first, so that short work shows nothing.
func newProgress() *progress { return &progress{next: time.Now().Add(500 * time.Millisecond)} }

func (p *progress) printf(format string, args ...any) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if time.Now().Before(p.next) {
		return
	}
	p.next = time.Now().Add(100 * time.Millisecond)
	if term.IsTerminal(int(os.Stderr.Fd())) && os.Getenv("TERM") != "dumb" {
		fmt.Fprintf(os.Stderr, "\r\x1b[K"+format, args...)
		p.shown = true
	}
}

// clear takes the line away, before a report is printed.
func (p *progress) clear() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.shown {
		fmt.Fprint(os.Stderr, "\r\x1b[K")
		p.shown = false
	}
}
