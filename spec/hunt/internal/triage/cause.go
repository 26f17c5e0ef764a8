package triage

import (
	"slices"
	"strings"

	"github.com/unhook/unhook/spec"
)

// cause is one rule in one named field, of one kind and target.
type cause struct {
	// entries holds one or, if the rule roams, one for each field that it was met in.
	entries []*Entry
	// attempts counts the witnesses that were shrunk, by their lead, and wasted those that gave nothing new.
	attempts map[string]int
	wasted   int

	heard heard
}

// twinOf returns the entry that tells the same as a shrunk one, or nil.
func (c *cause) twinOf(e *Entry) *Entry {
	return c.find(func(known *Entry) bool {
		return !e.Symptom.roams || known.changed.includes(e.changed) || e.changed.includes(known.changed)
	})
}

func (c *cause) find(fits func(*Entry) bool) *Entry {
	if i := slices.IndexFunc(c.entries, fits); i >= 0 {
		return c.entries[i]
	}
	return nil
}

// hasAsGood reports whether shrinking an entry further could give nothing that the cause lacks.
func (c *cause) hasAsGood(e Entry) bool {
	if e.Symptom.roams && len(c.entries) > 0 {
		e.changed = e.changedFields()
	}

	return c.find(func(known *Entry) bool {
		isSameField := !e.Symptom.roams || known.changed.includes(e.changed)
		return isSameField && known.shrunk && compareWitnesses(known, &e) <= 0 && len(known.beside(known.Symptom)) == 0
	}) != nil
}

// leadOf says why a witness is worth shrinking, in a form that is the same for those that would give the same.
func (c *cause) leadOf(e *Entry) (lead string, isWorth bool) {
	// Shrinking is the larger part of a hunt's work, so a cause that keeps giving nothing new is given up.
	const fewWasted, maxWasted = 6, 24

	var suspects fieldSet
	if e.Symptom.roams {
		suspects = e.suspects()
	}
	known := c.find(func(known *Entry) bool { return !e.Symptom.roams || suspects.includes(known.changed) })

	switch {
	case known == nil:
		lead = strings.Join(suspects, " ")
		return lead, c.attempts[lead] < 3 && c.wasted < maxWasted
	case known.ratcheted:
		return "not ratcheted", !e.Legacy
	case compareWitnesses(e, known) < 0:
		return "clearer", c.wasted < maxWasted

	case c.blamesOtherField(e):
		lead = "changed " + e.Change.Node.Path
		return lead, c.attempts[lead] == 0 && c.wasted < fewWasted
	case e.Symptom.Kind == spec.KindVerdict && !e.Legacy && known.hasOtherCompany(e):
		return "other company", c.attempts["other company"] < 2
	}
	return "", false
}

// blamesOtherField reports whether one change made a valid object invalid, in a field that has no entry.
func (c *cause) blamesOtherField(e *Entry) bool {
	if !e.Symptom.roams || e.Symptom.isMild() || e.Legacy || e.Change.Node == nil {
		return false
	}
	return c.find(func(known *Entry) bool { return known.changed.touches(e.Change.Node.Path) }) == nil
}

// hasOtherCompany reports whether e's witness breaks a rule that another's does not, and so may not need to.
func (e *Entry) hasOtherCompany(other *Entry) bool {
	return slices.ContainsFunc(e.beside(e.Symptom), func(s Symptom) bool {
		return !slices.ContainsFunc(other.beside(other.Symptom), s.same)
	})
}
