package counters

import (
	"slices"
	"sync"

	"github.com/unhook/unhook/internal/gosource"
)

// Meter says what ran in each call of one process. It is safe for concurrent use.
//
// It reads the counters whenever a call begins or ends. What they rose by since the last reading goes to
// the calls that were under way. If those were several, and a place of interest ran, they are disturbed.
type Meter struct {
	probe *Probe

	mutex sync.Mutex
	// totals are those of the last reading. They are out of date while no call is counted.
	totals []uint32
	calls  []*Call
	// abandoned says that a call which was given up may still run.
	abandoned bool
	broken    bool
}

func newMeter(probe *Probe) *Meter { return &Meter{probe: probe} }

// Call is one call of the program, under way.
type Call struct {
	meter   *Meter
	counted bool
	result  gosource.Call
}

// Interest says what is wanted of a call.
type Interest int

// The interests. A call that is Uncounted costs nothing, unless it meets one that is counted.
const (
	Uncounted Interest = iota
	// Validating wants the rejections, and Mutating the branches too.
	Validating
	Mutating
)

// Begin is told of every call, before it is sent.
func (m *Meter) Begin(interest Interest) *Call {
	m.mutex.Lock()
	defer m.mutex.Unlock()

	counted := interest != Uncounted
	if m.abandoned && counted && len(m.calls) == 0 {
		m.abandoned = m.probe.mayBeServing()
	}
	if counted || m.isCounting() {
		m.read()
	}

	call := &Call{meter: m, counted: counted, result: gosource.Call{Mutating: interest == Mutating}}
	call.result.Counts = gosource.Counts{Rejections: map[int]int{}, Branches: map[int]int{}}
	m.calls = append(m.calls, call)
	return call
}

// End returns the call's counts, and whether it was disturbed. It returns nil if the call was not counted, or
// the counters are broken. abandoned says that the caller has hung up, so that the program may still be at work.
func (c *Call) End(abandoned bool) *gosource.Call {
	m := c.meter
	m.mutex.Lock()
	defer m.mutex.Unlock()

	if m.isCounting() {
		m.read()
	}
	m.calls = slices.DeleteFunc(m.calls, func(other *Call) bool { return other == c })
	m.abandoned = m.abandoned || abandoned

	if m.broken || !c.counted {
		return nil
	}
	return &c.result
}

// Broken reports whether the counters can no longer be read.
func (m *Meter) Broken() bool {
	m.mutex.Lock()
	defer m.mutex.Unlock()

	return m.broken
}

func (m *Meter) isCounting() bool {
	return slices.ContainsFunc(m.calls, func(call *Call) bool { return call.counted })
}

func (m *Meter) read() {
	if m.broken {
		return
	}
	totals, err := m.probe.read()
	if err != nil {
		m.broken = true
		return
	}

	for place, before := range m.totals {
		if totals[place] != before {
			m.share(place, int(totals[place]-before))
		}
	}
	m.totals = totals
}

// share gives the runs of a place to the calls under way.
func (m *Meter) share(place, runs int) {
	rejections, branches := len(m.probe.catalog.Rejections), len(m.probe.catalog.Branches)

	for _, call := range m.calls {
		switch {
		case place >= rejections+branches:
			// A block only steers a hunt, so it disturbs no call.
			if call.result.Blocks == nil {
				call.result.Blocks = map[int]int{}
			}
			call.result.Blocks[place-rejections-branches] += runs
			continue
		case place < rejections:
			call.result.Rejections[place] += runs
		case call.result.Mutating:
			call.result.Branches[place-rejections] += runs
		default:
			continue
		}
		call.result.Disturbed = call.result.Disturbed || m.abandoned || len(m.calls) > 1
	}
}
