package triage

import (
	"encoding/json"
	"regexp"
	"slices"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/parallel"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/hunt/internal/probe"
	"github.com/unhook/unhook/spec/hunt/internal/shape"
)

// Entry is a symptom with its smallest witness.
type Entry struct {
	Symptom Symptom
	Witness
	// Base is the valid object that the witness was shrunk toward, if there is one.
	Base  jsonval.Map
	trait trait
}

// causeID numbers the symptoms that come of one rule in one field, from 1.
type causeID int

// causeKey is a symptom with one of its templates.
type causeKey struct {
	target    string
	kind      spec.Kind
	direction spec.Direction
	node      *shape.Node
	template  string
}

func (s Symptom) key(template string) causeKey {
	return causeKey{s.Target, s.Kind, s.Direction, s.Node, template}
}

// entryKey is what gets an entry of its own: a cause, in one sort of request, with one trait.
type entryKey struct {
	cause causeID
	sort  string
	trait trait
}

// Ledger keeps what was found. Its methods must be called one at a time.
type Ledger struct {
	// targets holds their names, the baseline's first.
	targets []string

	entries []*Entry
	byKey   map[entryKey]*Entry
	// attempts counts the witnesses that were shrunk for each key.
	attempts map[entryKey]int
	causes   map[causeKey]causeID

	// agreed holds the kinds on whose creation a rule was seen to have its match in the other targets.
	agreed map[ruleKey][]*shape.Kind
	// groupCount is zero if an entry has come since the groups were counted.
	groupCount int
}

// NewLedger returns an empty ledger. targets holds their names, the baseline's first.
func NewLedger(targets []string) *Ledger {
	return &Ledger{
		targets:  targets,
		byKey:    map[entryKey]*Entry{},
		attempts: map[entryKey]int{},
		causes:   map[causeKey]causeID{},
		agreed:   map[ruleKey][]*shape.Kind{},
	}
}

// causeOf returns a symptom's number, which is zero until it is given one.
func (l *Ledger) causeOf(s Symptom) causeID {
	for _, template := range s.templates {
		if known := l.causes[s.key(template)]; known != 0 {
			return known
		}
	}
	return 0
}

func (l *Ledger) numberCause(s Symptom) {
	if l.causeOf(s) != 0 {
		return
	}

	next := causeID(len(l.causes) + 1)
	for _, template := range s.templates {
		l.causes[s.key(template)] = next
	}
}

// keyOf gives a trait only to a rule's verdict. A schema's message says by itself which bound was broken.
func (l *Ledger) keyOf(w Witness, s Symptom) entryKey {
	key := entryKey{cause: l.causeOf(s), sort: w.Sort()}

	bySchema := slices.ContainsFunc(w.Outcomes, func(o spec.Outcome) bool { return o.Layer == spec.LayerSchema })
	if s.Kind == spec.KindVerdict && !bySchema {
		key.trait = traitOf(w.Probe, s.Node)
	}
	return key
}

// has reports whether the ledger shows a symptom as clearly as w does. A witness
// with fewer symptoms is clearer: it proves that this one is a fault of its own.
func (l *Ledger) has(w Witness, s Symptom) bool {
	entry := l.byKey[l.keyOf(w, s)]
	return entry != nil && len(entry.Symptoms) <= len(w.Symptoms)
}

// Add takes a batch of answers. It shrinks their new symptoms side by side, toward
// the base of their kind, and enters them in order.
func (l *Ledger) Add(witnesses []Witness, base func(*shape.Kind) jsonval.Map, ask Ask) {
	for _, w := range witnesses {
		l.noteAgreement(w.Answered)
	}

	// Until all are shrunk, the ledger is only read.
	entries := l.worthShrinking(witnesses, base)
	parallel.Each(len(entries), func(i int) {
		e := &entries[i]
		e.Witness = shrink(*e, ask, func(w Witness) bool { return l.has(w, e.Symptom) })
	})

	for _, entry := range entries {
		l.Enter(entry)
	}
}

// worthShrinking returns an entry for each symptom that is new, or clearer than it was.
func (l *Ledger) worthShrinking(witnesses []Witness, base func(*shape.Kind) jsonval.Map) []Entry {
	const maxAttempts = 3

	var entries []Entry
	// fewestSymptoms holds, for each key, how many the clearest witness among entries has.
	fewestSymptoms := map[entryKey]int{}

	for _, w := range witnesses {
		for _, s := range w.Symptoms {
			l.numberCause(s)
			key := l.keyOf(w, s)

			fewest, isTaken := fewestSymptoms[key]
			if (isTaken && fewest <= len(w.Symptoms)) || l.has(w, s) {
				continue
			}
			// A key may never get an entry: each update that shows a rule's loss, say, shrinks to a
			// create that is known. Such a key is given up. One with an entry takes any clearer witness.
			if l.byKey[key] == nil && l.attempts[key] >= maxAttempts {
				continue
			}

			l.attempts[key]++
			fewestSymptoms[key] = len(w.Symptoms)
			entries = append(entries, Entry{Symptom: s, Witness: w, Base: base(w.Kind)})
		}
	}
	return entries
}

// Enter keeps an entry without shrinking it, unless the ledger has one that is as clear.
func (l *Ledger) Enter(entry Entry) {
	for _, s := range entry.Symptoms {
		l.numberCause(s)
	}
	if l.has(entry.Witness, entry.Symptom) {
		return
	}

	// The symptom's message must be that of the shrunk request, and not of the one that found it.
	key := l.keyOf(entry.Witness, entry.Symptom)
	entry.Symptom = entry.Symptoms[slices.IndexFunc(entry.Symptoms, entry.Symptom.same)]
	entry.trait = key.trait

	if l.byKey[key] == nil {
		l.byKey[key] = new(Entry)
		l.entries = append(l.entries, l.byKey[key])
	}
	*l.byKey[key] = entry
	l.groupCount = 0
}

// trait names what is extreme about a value, or is empty. One message can come
// of several faults: a pattern may lack an anchor, and also let a number overflow.
type trait string

var hugeNumber = regexp.MustCompile(`\d{7,}`)

// traitOf returns the trait of the values that a request has at a node.
func traitOf(p probe.Probe, node *shape.Node) trait {
	const longText, longList = 60, 16

	var long, huge, empty bool
	inspect := func(key string, value jsonval.Value) {
		written, isString := value.(string)
		number, _ := value.(json.Number)
		items, _ := value.(jsonval.List)

		long = long || len(key) > longText || len(written) > longText || len(items) > longList
		huge = huge || hugeNumber.MatchString(written) || hugeNumber.MatchString(number.String())
		empty = empty || (isString && written == "")
	}

	p.Kind.Root.Walk(p.Subject(), nil, func(n *shape.Node, _ jsonval.Path, value jsonval.Value) {
		if n == node && !n.IsRoot() {
			jsonval.Walk(value, inspect)
		}
	})

	switch {
	case long:
		return "a long value"
	case huge:
		return "a huge number"
	case empty:
		return "an empty string"
	}
	return ""
}
