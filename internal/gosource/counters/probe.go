package counters

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/unhook/unhook/internal/gosource"
)

// The protocol of probe.go.txt. A question is one byte. An answer is its length on a line, and then itself.
const (
	// questionsFD is followed by that of the answers. They are high, so that the program's own are numbered as ever.
	questionsFD = 200

	askMeta, askCounters, askStacks = 'm', 'c', 's'

	maxStacks = 4 << 20
	maxAnswer = 256 << 20
	// answerTimeout is for a process that is stopped, or whose pipes a child of it holds open.
	answerTimeout = 10 * time.Second
)

// Warning is what Go's runtime prints as a [Binary] starts. To silence it would take a variable that the program sees.
const Warning = "warning: GOCOVERDIR not set, no coverage data emitted\n"

var errNoCounters = errors.New("its process does not hand over its counters; let it keep the files that it inherits")

// Probe is the way to the counters of one process.
type Probe struct {
	catalog *gosource.Catalog

	questions, answers *os.File
	reader             *bufio.Reader
	// theirs are the process's ends of those pipes.
	theirs []*os.File

	// layout is nil until Connect.
	layout *layout
}

func newProbe(catalog *gosource.Catalog) (*Probe, error) {
	theirQuestions, questions, err := os.Pipe()
	if err != nil {
		return nil, errNoCounters
	}
	answers, theirAnswers, err := os.Pipe()
	if err != nil {
		closeAll(theirQuestions, questions)
		return nil, errNoCounters
	}

	return &Probe{
		catalog: catalog, questions: questions, answers: answers, reader: bufio.NewReaderSize(answers, 64<<10),
		theirs: []*os.File{theirQuestions, theirAnswers},
	}, nil
}

func (p *Probe) extraFiles() []*os.File {
	const firstExtra = 3
	return append(make([]*os.File, questionsFD-firstExtra), p.theirs...)
}

// Connect returns the meter of the process, whose main must be running.
func (p *Probe) Connect() (*Meter, error) {
	closeAll(p.theirs...) // so that the end of the process is the end of the answers

	answer, err := p.ask(askMeta)
	if err != nil {
		return nil, err
	}
	meta, err := decodeMeta(answer)
	if err != nil {
		return nil, err
	}
	if p.layout, err = newLayout(meta, p.catalog); err != nil {
		return nil, err
	}

	if _, err := p.read(); err != nil {
		return nil, err
	}
	return newMeter(p), nil
}

// Close closes the pipes. p may be nil.
func (p *Probe) Close() {
	if p != nil {
		closeAll(p.questions, p.answers)
		closeAll(p.theirs...)
	}
}

func closeAll(files ...*os.File) {
	for _, file := range files {
		_ = file.Close() // a pipe has nothing to flush
	}
}

// read returns how often each place has run so far. The runtime may misread the counters
// of a function that another goroutine is entering for the first time, so it asks again.
func (p *Probe) read() (totals []uint32, err error) {
	const maxTries = 5

	for range maxTries {
		var answer []byte
		if answer, err = p.ask(askCounters); err != nil {
			return nil, err
		}
		if totals, err = p.layout.totals(answer); err == nil {
			break
		}
	}
	return totals, err
}

// mayBeServing reports whether a goroutine of the process may be in an HTTP handler.
func (p *Probe) mayBeServing() bool {
	stacks, err := p.ask(askStacks)
	return err != nil || len(stacks) == maxStacks || bytes.Contains(stacks, []byte(".ServeHTTP"))
}

// ask closes the pipes if it fails, since a late answer would pass for that of the next question.
func (p *Probe) ask(question byte) ([]byte, error) {
	answer, err := p.exchange(question)
	if err != nil {
		p.Close()
		return nil, errNoCounters
	}
	return answer, nil
}

func (p *Probe) exchange(question byte) ([]byte, error) {
	if err := p.answers.SetReadDeadline(time.Now().Add(answerTimeout)); err != nil {
		return nil, err
	}
	if _, err := p.questions.Write([]byte{question}); err != nil {
		return nil, err
	}

	var size uint
	if _, err := fmt.Fscanln(p.reader, &size); err != nil {
		return nil, err
	}
	if size > maxAnswer {
		return nil, errNoCounters
	}

	answer := make([]byte, size)
	_, err := io.ReadFull(p.reader, answer)
	return answer, err
}
