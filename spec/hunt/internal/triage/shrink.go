package triage

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/hunt/internal/probe"
)

// mostSteps bounds the requests that shrinking one witness may make.
const mostSteps = 250

// Ask makes a request of every target.
type Ask func(probe.Probe) Witness

// shrinker takes from a request whatever one symptom does not need.
type shrinker struct {
	best    Witness
	symptom Symptom
	ask     Ask
	// known reports whether a witness says nothing that is not in hand, which ends the work.
	known func(Witness) bool
	tried map[probe.ID]bool
	done  bool
}

// shrink returns the witness that is nearest to base, a valid object.
func shrink(w Witness, symptom Symptom, base jsonval.Map, ask Ask, known func(Witness) bool) Witness {
	s := &shrinker{best: w, symptom: symptom, ask: ask, known: known, tried: map[probe.ID]bool{probe.IDOf(w.Request()): true}}
	for before := (probe.ID{}); before != probe.IDOf(s.best.Request()) && !s.done; {
		before = probe.IDOf(s.best.Request())
		s.simplifyRequest()
		if base != nil {
			s.simplifyObjects(base)
		}
	}
	return s.best
}

// try keeps p if it still shows the symptom, and nothing that was not there.
func (s *shrinker) try(p probe.Probe) bool {
	id := probe.IDOf(p.Request())
	if s.done || s.tried[id] {
		return false
	}
	s.tried[id], s.done = true, len(s.tried) >= mostSteps
	w := s.ask(p)
	if !w.shows(s.symptom) || slices.ContainsFunc(w.Symptoms, func(other Symptom) bool { return !s.best.shows(other) }) {
		return false
	}
	// A crash shows as well in an object that breaks other rules, but its case would then be about those.
	for i, outcome := range w.Outcomes {
		if refusals(outcome) > refusals(s.best.Outcomes[i]) {
			return false
		}
	}
	// A legacy object is stored unjudged, so nothing else would keep it from losing a required field.
	if p.Legacy && !jsonval.Equal(p.Old, s.best.Old) && s.ask(p.As(nil, p.Old)).Malformed() {
		return false
	}
	s.best, s.done = w, s.done || s.known(w)
	return true
}

func refusals(outcome spec.Outcome) (count int) {
	for _, cause := range outcome.Errors {
		if !cause.Crashed {
			count++
		}
	}
	return count
}

func (s *shrinker) simplifyRequest() {
	attempt := func(edit func(p *probe.Probe)) {
		p := s.best.Probe
		edit(&p)
		s.try(p)
	}
	attempt(func(p *probe.Probe) { *p = p.As(nil, p.Subject()) })
	attempt(func(p *probe.Probe) { p.User = nil })
	attempt(func(p *probe.Probe) { p.Given = nil })
	for i := len(s.best.Given) - 1; i >= 0; i-- {
		attempt(func(p *probe.Probe) { p.Given = slices.Delete(slices.Clone(p.Given), i, i+1) })
	}
	if s.best.User != nil {
		for i := len(s.best.User.Groups) - 1; i >= 0; i-- {
			attempt(func(p *probe.Probe) {
				p.User = &spec.User{Name: p.User.Name, Groups: slices.Delete(slices.Clone(p.User.Groups), i, i+1)}
			})
		}
	}
	attempt(func(p *probe.Probe) { p.Status = false })
	attempt(func(p *probe.Probe) { p.Legacy = false })
}

// lens is a part of the request that is reduced toward a reference.
type lens struct {
	get  func() jsonval.Map
	with func(jsonval.Path, jsonval.Value) probe.Probe
}

func (s *shrinker) simplifyObjects(base jsonval.Map) {
	old, object := func() jsonval.Map { return s.best.Old }, func() jsonval.Map { return s.best.Object }
	withObject := func(path jsonval.Path, value jsonval.Value) probe.Probe {
		p := s.best.Probe
		p.Object = jsonval.Set(p.Object, path, value)
		return p
	}
	if s.best.Old == nil {
		s.descend(lens{object, withObject}, nil, base)
		return
	}
	if s.best.Object != nil {
		s.descend(lens{object, withObject}, nil, s.best.Old)
	}
	s.descend(lens{old, func(path jsonval.Path, value jsonval.Value) probe.Probe { return s.best.Both(path, value) }}, nil, base)
	if s.best.Object != nil {
		s.descend(lens{old, func(path jsonval.Path, value jsonval.Value) probe.Probe {
			p := s.best.Probe
			p.Old = jsonval.Set(p.Old, path, value)
			return p
		}}, nil, base)
	}
}

// reduce puts the reference's value back at path or, failing that, as much of it as it can.
func (s *shrinker) reduce(l lens, path jsonval.Path, reference jsonval.Value) {
	if s.done || jsonval.Equal(jsonval.Get(l.get(), path), reference) {
		return
	}
	if !s.try(l.with(path, reference)) {
		s.descend(l, path, reference)
	}
}

func (s *shrinker) descend(l lens, path jsonval.Path, reference jsonval.Value) {
	put := func(value jsonval.Value) bool { return s.try(l.with(path, value)) }
	switch value := jsonval.Get(l.get(), path).(type) {
	case jsonval.Map:
		fields, _ := reference.(jsonval.Map)
		if keys := jsonval.SortedKeys(value); len(keys) > manyMembers {
			bisect(0, int64(len(keys)), func(n int64) bool { return put(pick(value, keys[:n])) })
			if value, _ = jsonval.Get(l.get(), path).(jsonval.Map); len(value) > manyMembers {
				return
			}
		}
		for _, key := range jsonval.SortedKeys(value, fields) {
			s.reduce(l, path.Key(key), jsonval.Get(reference, jsonval.Keys(key)))
		}
		s.dropSharedKeys(l, path)
		s.shortenKeys(l, path)
	case jsonval.List:
		s.reduceList(l, path, value, reference)
	case string:
		// An empty string says something, so it stays only where it matters.
		if value != "" || !put("a") {
			shorten(value, func(text string) bool { return put(text) })
		}
	case json.Number:
		from, _ := reference.(json.Number)
		near, _ := from.Int64() // anything else is nearest to zero
		if far, err := value.Int64(); err == nil {
			approach(near, far, func(n int64) bool { return put(jsonval.Int(n)) })
		}
	}
}

// manyMembers is the length from which a list or map is cut by halves, and not member by member.
const manyMembers = 24

func (s *shrinker) reduceList(l lens, path jsonval.Path, items jsonval.List, reference jsonval.Value) {
	put := func(kept jsonval.List) bool {
		if !s.try(l.with(path, kept)) {
			return false
		}
		items = kept
		return true
	}
	if whole := items; len(whole) > manyMembers/4 {
		bisect(0, int64(len(whole)), func(n int64) bool { return put(whole[:n]) })
	}
	if len(items) > manyMembers {
		return
	}
	for i := len(items) - 1; i >= 0; i-- {
		put(slices.Delete(slices.Clone(items), i, i+1))
	}
	for i := range items {
		if like := jsonval.Get(reference, jsonval.Path{}.Item(i)); like != jsonval.Absent {
			s.reduce(l, path.Item(i), like)
		} else {
			s.descend(l, path.Item(i), like)
		}
	}
}

// dropSharedKeys takes a key from sibling maps at once, since a rule may want it in both or neither.
func (s *shrinker) dropSharedKeys(l lens, path jsonval.Path) {
	fields, _ := jsonval.Get(l.get(), path).(jsonval.Map)
	holders := map[string][]string{}
	for name, value := range fields {
		inner, _ := value.(jsonval.Map)
		for key := range inner {
			holders[key] = append(holders[key], name)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(holders)) {
		fewer := fields
		for _, name := range holders[key] {
			fewer = jsonval.Set(fewer, jsonval.Keys(name, key), jsonval.Absent)
		}
		if len(path) > 0 && len(holders[key]) > 1 && s.try(l.with(path, fewer)) {
			fields = fewer
		}
	}
}

func (s *shrinker) shortenKeys(l lens, path jsonval.Path) {
	fields, _ := jsonval.Get(l.get(), path).(jsonval.Map)
	for _, key := range jsonval.SortedKeys(fields) {
		others, value := jsonval.Set(fields, jsonval.Keys(key), jsonval.Absent), fields[key]
		shorten(key, func(shorter string) bool {
			renamed := jsonval.Set(others, jsonval.Keys(shorter), value)
			if len(path) == 0 || !s.try(l.with(path, renamed)) {
				return false
			}
			fields = renamed
			return true
		})
	}
}

func pick(fields jsonval.Map, keys []string) jsonval.Map {
	picked := jsonval.Map{}
	for _, key := range keys {
		picked[key] = fields[key]
	}
	return picked
}

// shorten takes out a huge number and the middle of a long string. A short near miss reads best as it is.
func shorten(text string, put func(string) bool) {
	const readable = 48
	if small := hugeNumber.ReplaceAllString(text, "1"); small != text && put(small) {
		text = small
	}
	runes := []rune(text)
	cut := func(n int64) bool { return put(string(runes[:(n+1)/2]) + string(runes[int64(len(runes))-n/2:])) }
	if len(runes) > readable && !cut(4) && (strings.Count(text, text[:1]) == len(text) || !cut(readable/2)) {
		bisect(4, int64(len(runes)), cut)
	}
}

// approach finds the number nearest to near that still holds, as far does.
func approach(near, far int64, holds func(int64) bool) {
	if (near < 0) != (far < 0) {
		if near = 0; holds(0) {
			return
		}
	}
	sign := int64(1)
	if far < near {
		sign = -1
	}
	if far == near || !holds(far-sign) {
		return // far is at a bound already
	}
	for step := int64(1); step > 0 && step < (far-near)*sign; step *= 4 {
		if holds(near + sign*step) {
			far = near + sign*step
			break
		}
	}
	bisect(near, far, holds)
}

// bisect closes in from good, which holds, toward bad, which is taken not to.
func bisect(bad, good int64, holds func(int64) bool) {
	for middle := bad + (good-bad)/2; middle != bad && middle != good; middle = bad + (good-bad)/2 {
		if holds(middle) {
			good = middle
		} else {
			bad = middle
		}
	}
}
