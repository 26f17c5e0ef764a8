package triage

import (
	"cmp"
	"slices"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/parallel"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/hunt/internal/shape"
)

// causeKey is a symptom with one of the names of its rule.
type causeKey struct {
	target    string
	kind      spec.Kind
	direction spec.Direction
	of        *shape.Kind
	field     string
	rule      string
	roundTrip bool
}

// anyField is the field of a vague symptom.
const anyField = "*"

func keyOf(of *shape.Kind, s Symptom, rule string) causeKey {
	key := causeKey{s.Target, s.Kind, s.Direction, of, s.Field, rule, s.ofRoundTrip}
	if s.vague {
		key.field = anyField
	}
	return key
}

// Ledger keeps what was found. Its methods must be called one at a time.
type Ledger struct {
	// targets holds their names, the baseline's first.
	targets []string

	entries []*Entry
	causes  map[causeKey]*cause
	// entered and excused hold the rules, in anyField, that were seen clearly: with an entry, and under a gap.
	entered, excused map[causeKey]bool
	// guarded holds the kinds, by name, of which a request reached a webhook or a policy of the baseline.
	guarded map[string]bool

	// groupCount is zero if an entry has come since the groups were counted.
	groupCount int
}

// NewLedger returns an empty ledger. targets holds their names, the baseline's first.
func NewLedger(targets []string) *Ledger {
	return &Ledger{
		targets: targets, causes: map[causeKey]*cause{}, guarded: map[string]bool{},
		entered: map[causeKey]bool{}, excused: map[causeKey]bool{},
	}
}

// causeOf returns nil for a symptom that has not been heard.
func (l *Ledger) causeOf(of *shape.Kind, s Symptom) *cause {
	for _, rule := range s.rule {
		if known := l.causes[keyOf(of, s, rule)]; known != nil {
			return known
		}
	}
	return nil
}

// hear notes what a symptom says, and returns its cause.
func (l *Ledger) hear(w Witness, s Symptom) *cause {
	c := l.causeOf(w.Kind, s)
	if c == nil {
		c = &cause{attempts: map[string]int{}}
		for _, rule := range s.rule {
			l.causes[keyOf(w.Kind, s, rule)] = c
		}
	}

	c.heard.add(w, s)
	return c
}

func ruleKey(of *shape.Kind, s Symptom) causeKey {
	s.vague = true
	return keyOf(of, s, s.rule[0])
}

// isMoot reports whether a symptom is vague, and what it would tell is told by another.
func (l *Ledger) isMoot(e *Entry) bool {
	s := e.Symptom
	if !s.vague {
		return false
	}

	// Its cause may be the words of a rejection beside it. That must have no gap, or nothing would be reported.
	isBesideOpen := slices.ContainsFunc(e.Symptoms, func(other Symptom) bool {
		return other.Fault != nil && !other.same(s) && !l.excused[ruleKey(e.Kind, other)]
	})
	key := ruleKey(e.Kind, s)
	return l.entered[key] || (isBesideOpen && (l.excused[key] || (s.Fault == nil && e.shrunk)))
}

// Add takes a batch of answers. It shrinks their new symptoms side by side, toward
// the base of their kind, and enters them in order.
func (l *Ledger) Add(witnesses []Witness, base func(*shape.Kind) jsonval.Map, ask Ask) {
	for _, w := range witnesses {
		l.guarded[w.Kind.Name] = l.guarded[w.Kind.Name] || len(w.Baseline().Calls) > 0
		for _, s := range w.excused {
			if !s.vague {
				l.excused[ruleKey(w.Kind, s)] = true
			}
		}
	}

	entries := l.worthShrinking(witnesses, base)
	parallel.Each(len(entries), func(i int) { entries[i].ratcheted = entries[i].isRatcheted(ask) })
	l.chooseToShrink(entries)

	// Until all are shrunk, the ledger is only read.
	parallel.Each(len(entries), func(i int) {
		if e := entries[i]; e.shrunk {
			*e = e.with(shrink(*e, ask, func(w Witness) bool { return l.hasAsGood(e.with(w)) }))
			e.ratcheted = e.ratcheted && e.Legacy
		}
	})

	for _, e := range entries {
		if !l.enter(e) {
			e.cause.wasted++
		}
	}
}

func (l *Ledger) hasAsGood(e Entry) bool {
	c := l.causeOf(e.Kind, e.Symptom)
	return c != nil && c.hasAsGood(e)
}

// worthShrinking returns an entry for each symptom that is new or clearer than it was, with the batch's best witness.
func (l *Ledger) worthShrinking(witnesses []Witness, base func(*shape.Kind) jsonval.Map) []*Entry {
	type attempt struct {
		cause *cause
		lead  string
	}
	var entries []*Entry
	best := map[attempt]*Entry{}

	for _, w := range witnesses {
		for _, s := range w.Symptoms {
			e := &Entry{Symptom: s, Witness: w, Base: base(w.Kind), cause: l.hear(w, s)}
			lead, isWorth := e.cause.leadOf(e)
			if !isWorth || l.isMoot(e) {
				continue
			}

			if rival := best[attempt{e.cause, lead}]; rival == nil {
				best[attempt{e.cause, lead}] = e
				entries = append(entries, e)
			} else if compareWitnesses(e, rival) < 0 {
				*rival = *e
			}
		}
	}

	for made := range best {
		made.cause.attempts[made.lead]++
	}
	return entries
}

// chooseToShrink spares the ratcheted entries: they are one finding, which needs one small witness.
func (l *Ledger) chooseToShrink(entries []*Entry) {
	for _, e := range slices.SortedStableFunc(slices.Values(entries), compareWitnesses) {
		isAsGood := func(other *Entry) bool {
			return other.ratcheted && other.shrunk && other.Symptom.Kind == e.Symptom.Kind &&
				compareWitnesses(other, e) <= 0
		}
		e.shrunk = !e.ratcheted || !slices.ContainsFunc(slices.Concat(l.entries, entries), isAsGood)
	}
}

// Enter keeps an entry without shrinking it, unless the ledger has one that is as clear.
func (l *Ledger) Enter(entry Entry) { l.enter(&entry) }

// enter reports whether it kept the entry.
func (l *Ledger) enter(e *Entry) bool {
	kept := *e
	kept.cause, kept.changed = l.hear(e.Witness, e.Symptom), e.changedFields()
	kept.field = cmp.Or(e.Symptom.Field, kept.changed.common())
	if !e.Symptom.vague {
		l.entered[ruleKey(e.Kind, e.Symptom)] = true
	}

	twin := kept.cause.twinOf(&kept)
	switch {
	case twin == nil:
		kept.cause.entries = append(kept.cause.entries, &kept)
		l.entries = append(l.entries, &kept)
	case compareWitnesses(&kept, twin) < 0:
		*twin = kept
	default:
		return false
	}

	l.groupCount = 0
	return true
}
