package triage

import (
	"slices"
	"sync"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/hunt/internal/probe"
	"github.com/unhook/unhook/spec/hunt/internal/shape"
)

// mostAttempts bounds how often one lead is shrunk, if it keeps turning out to be a known one.
const mostAttempts = 3

// Entry is a symptom with its smallest witness.
type Entry struct {
	Symptom Symptom
	Witness
	// Base is the valid object that the witness was shrunk toward, if there is one.
	Base  jsonval.Map
	trait string
}

// cause numbers the symptoms that come of one rule in one field.
type cause int

// lead is what is worth shrinking once: a cause, in one sort of request.
type lead struct {
	cause       cause
	sort, trait string
}

type causeKey struct {
	target    string
	kind      spec.Kind
	direction spec.Direction
	node      *shape.Node
	template  string
}

// Ledger keeps what was found. Its methods must be called one at a time.
type Ledger struct {
	entries  []*Entry
	byLead   map[lead]*Entry
	attempts map[lead]int
	causes   map[causeKey]cause
	// agreed holds the kinds on whose creation a rule was seen to have its match in the other targets.
	agreed map[agreement][]*shape.Kind
	// count is the number of groups, or zero if an entry has come since they were counted.
	count int
}

type agreement struct{ target, path, template string }

// NewLedger returns an empty ledger.
func NewLedger() *Ledger {
	return &Ledger{byLead: map[lead]*Entry{}, attempts: map[lead]int{}, causes: map[causeKey]cause{}, agreed: map[agreement][]*shape.Kind{}}
}

func (s Symptom) key(template string) causeKey {
	return causeKey{s.Target, s.Kind, s.Direction, s.Node, template}
}

// causeOf returns a symptom's number, which is zero until it is noted.
func (l *Ledger) causeOf(s Symptom) cause {
	for _, template := range s.templates {
		if known := l.causes[s.key(template)]; known != 0 {
			return known
		}
	}
	return 0
}

func (l *Ledger) note(s Symptom) {
	if next := cause(len(l.causes) + 1); l.causeOf(s) == 0 {
		for _, template := range s.templates {
			l.causes[s.key(template)] = next
		}
	}
}

func (l *Ledger) leadOf(w Witness, s Symptom) lead {
	bySchema := slices.ContainsFunc(w.Outcomes, func(o spec.Outcome) bool { return o.Layer == spec.LayerSchema })
	if s.Kind != spec.KindVerdict || bySchema {
		return lead{l.causeOf(s), w.Sort(), ""}
	}
	return lead{l.causeOf(s), w.Sort(), trait(w.Probe, s.Node)}
}

// has reports whether the ledger shows a symptom as clearly as w does. A witness
// with fewer symptoms is clearer: it proves that this one is a fault of its own.
func (l *Ledger) has(w Witness, s Symptom) bool {
	entry := l.byLead[l.leadOf(w, s)]
	return entry != nil && len(entry.Symptoms) <= len(w.Symptoms)
}

// Add shrinks the new symptoms of the witnesses, side by side, and enters them in order.
func (l *Ledger) Add(witnesses []Witness, base func(*shape.Kind) jsonval.Map, ask Ask) {
	type job struct {
		lead  lead
		entry Entry
	}
	var jobs []*job
	for _, w := range witnesses {
		for _, s := range w.Symptoms {
			l.note(s)
			at := l.leadOf(w, s)
			begun := slices.ContainsFunc(jobs, func(j *job) bool { return j.lead == at && len(j.entry.Symptoms) <= len(w.Symptoms) })
			// The first clear witness of a cause that is only known beside others is always worth it.
			if !begun && !l.has(w, s) && (l.attempts[at] < mostAttempts || l.byLead[at] != nil) {
				l.attempts[at]++
				jobs = append(jobs, &job{at, Entry{Symptom: s, Witness: w, Base: base(w.Kind)}})
			}
		}
	}
	var group sync.WaitGroup
	turns := make(chan struct{}, 8)
	for _, j := range jobs {
		turns <- struct{}{}
		group.Go(func() {
			defer func() { <-turns }()
			e := &j.entry
			e.Witness = shrink(e.Witness, e.Symptom, e.Base, ask, func(w Witness) bool { return l.has(w, e.Symptom) })
		})
	}
	group.Wait()
	for _, j := range jobs {
		l.Enter(j.entry)
	}
}

// Enter keeps an entry as it is, unless the ledger has a better one.
func (l *Ledger) Enter(entry Entry) {
	for _, s := range entry.Symptoms {
		l.note(s)
	}
	if l.has(entry.Witness, entry.Symptom) {
		return
	}
	at := l.leadOf(entry.Witness, entry.Symptom)
	entry.Symptom, entry.trait = entry.Symptoms[slices.IndexFunc(entry.Symptoms, entry.Symptom.same)], at.trait
	if l.byLead[at] == nil {
		l.byLead[at] = new(Entry)
		l.entries = append(l.entries, l.byLead[at])
	}
	*l.byLead[at], l.count = entry, 0
}

// Agree notes the rules behind a create that every target rejected. targets holds the baseline first.
func (l *Ledger) Agree(a probe.Answered, targets []string) {
	if a.Sort() != "" || a.Split() || a.Outcomes[0].Verdict != spec.Rejected {
		return
	}
	for i, outcome := range a.Outcomes {
		if len(outcome.Errors) != 1 || outcome.Layer == spec.LayerSchema || a.Outcomes[0].Layer == spec.LayerSchema {
			continue // of several causes, any may be the only one that has its match
		}
		for _, template := range a.Templates(probe.Words(outcome.Errors[0])) {
			key := agreement{targets[i], a.Kind.Root.Nearest(outcome.Errors[0].Field).Path, template}
			if !slices.Contains(l.agreed[key], a.Kind) {
				l.agreed[key] = append(l.agreed[key], a.Kind)
			}
		}
	}
}
