package generate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/hunt/internal/probe"
	"github.com/unhook/unhook/spec/hunt/internal/shape"
	"github.com/unhook/unhook/spec/hunt/internal/text"
)

// Learn takes the answer to a probe. If the answer is of interest, later probes build on it.
func (g *Generator) Learn(a probe.Answered) {
	g.learnBoundaries(a)
	if g.learnFromSweep(a) || !a.Complete() || !g.isStarted(a.Kind) {
		return
	}

	g.queueOtherMethods(a)

	// Each of these records what it sees, so all three must run.
	isNewOutcome := g.recordOutcome(a)
	isSampled := g.recordChange(a)
	isBestHost := g.offerHost(a)
	if !isNewOutcome && !isSampled && !isBestHost {
		return
	}

	if isBestHost {
		a.Kind.Remember(a.Object, true)
	}
	g.learnFromMessages(a)

	if a.Malformed() && !a.VerdictsDiffer() {
		return
	}
	if a.Change.Node != nil {
		g.changes[a.Kind] = append(g.changes[a.Kind], a.Probe)
	}

	// Whatever is made from a probe that differs would show the same difference, and from a large one be slow.
	if !a.VerdictsDiffer() && size(a.Subject()) <= maxHostSize {
		g.pool = append(g.pool, a.Probe)
		g.queueFollowUps(a)
	}
}

func (g *Generator) queueFollowUps(a probe.Answered) {
	followUps := probesOf(func() []probe.Probe { return g.followUp(a) })

	if metRule(a) {
		g.ruleFollowUps.add(every(1), followUps)
		g.methods.add(every(4), probesOf(func() []probe.Probe { return g.scalingTo(a.Probe) }))
	} else {
		g.otherFollowUps.add(func() int { return g.wait(a.Change.Node) }, followUps)
	}
}

// metRule reports whether the request drew a warning, a difference, or a rejection that is not the schema's.
func metRule(a probe.Answered) bool {
	return a.VerdictsDiffer() || slices.ContainsFunc(a.Outcomes, func(o spec.Outcome) bool {
		return len(o.Warnings) > 0 || (o.Verdict == spec.Rejected && o.Layer.ReachedRules())
	})
}

// recordChange notes what came of a single change, and reports whether it is one of the accepted changes to follow up.
// Most accepted values are alike, so a few stand for the rest, beside those that a rule or the schema names.
func (g *Generator) recordChange(a probe.Answered) bool {
	const maxPlain, maxNotable = 3, 24

	if a.Change.Node == nil {
		return false
	}

	state := g.state(a.Change.Node)
	state.metRule = state.metRule || metRule(a)

	limit := maxPlain
	if a.Change.Notable {
		limit = maxNotable
	}
	if !isValid(a) || state.followed >= limit {
		return false
	}

	state.followed++
	return true
}

// recordOutcome reports whether the outcome is the first of its like for this sort of request, changed in this place.
func (g *Generator) recordOutcome(a probe.Answered) bool {
	key := fmt.Sprintf("%p %p %s %s %t %s",
		a.Kind, a.Change.Node, a.Operation(), a.Subresource, a.Legacy, a.Result.Status)
	for _, outcome := range a.Outcomes {
		key += "|" + outcomeKey(a.Probe, outcome)
	}

	seen := g.outcomes[key]
	g.outcomes[key] = true
	return !seen
}

// maxMessages bounds the errors, and the warnings, that are read of one outcome.
const maxMessages = 2

// outcomeKey is the same for two outcomes that differ only in the values which their messages repeat.
func outcomeKey(p probe.Probe, outcome spec.Outcome) string {
	withoutValues := func(message string) string {
		templates := p.Templates(message)
		return templates[len(templates)-1]
	}

	var parts []string
	for _, call := range outcome.Calls {
		parts = append(parts, fmt.Sprint(call.Name, call.Changed))
	}
	for _, warning := range lists.First(outcome.Warnings, maxMessages) {
		parts = append(parts, withoutValues(warning))
	}
	if outcome.Layer.ReachedRules() {
		for _, cause := range lists.First(outcome.Errors, maxMessages) {
			parts = append(parts, withoutValues(probe.Message(cause)))
		}
	}

	slices.Sort(parts)
	return string(outcome.Verdict) + string(outcome.Layer) + strings.Join(slices.Compact(parts), ",")
}

// learnFromMessages queues the words of rejections and warnings as values, since they are all that a
// webhook tells of its rules. After "must be at most 7310", for one, it tries 7309, 7310 and 7311.
func (g *Generator) learnFromMessages(a probe.Answered) {
	for _, outcome := range a.Outcomes {
		if !outcome.Layer.ReachedRules() {
			continue
		}

		for _, cause := range lists.First(outcome.Errors, maxMessages) {
			if !cause.Crashed {
				g.learnFromMessage(a.Probe, cause)
			}
		}
		for _, warning := range lists.First(outcome.Warnings, maxMessages) {
			g.learnFromMessage(a.Probe, spec.Cause{Message: warning})
		}
	}
}

func (g *Generator) learnFromMessage(p probe.Probe, cause spec.Cause) {
	const maxPerMessage, maxPerNode = 16, 48

	n := p.Change.Node
	if n == nil {
		n = p.Kind.Root.Nearest(cause.Field)
	}

	known := g.state(n).messageWords
	words := lists.First(text.Words(probe.Message(cause)), maxPerMessage)
	words = lists.Filter(words, func(word string) bool { return !known[word] })
	if len(words) == 0 || len(known) >= maxPerNode {
		return
	}

	for _, word := range words {
		known[word] = true
	}

	clues := shape.CluesIn(words)
	g.queueMessageClues(n, clues)
	if p.Kind.Replicas != nil && n == replicasNode(p.Kind) {
		g.methods.add(every(1), g.scales(p.Kind, func() jsonval.List { return beside(clues.Numbers) }))
	}
}

// queueMessageClues queues the words and numbers of a message as values, keys or lengths of a node.
func (g *Generator) queueMessageClues(n *shape.Node, clues shape.Clues) {
	wait := every(waitWebhookMayRead)

	if n.Item != nil {
		g.singles.add(wait, g.resizes(n, func() []int64 { return clues.Numbers }))
	}

	queueValues := func(values jsonval.List, put func(jsonval.Value) probe.Probe) {
		g.singles.add(wait, sourceOf(func() jsonval.List { return values }, func(value jsonval.Value) probe.Probe {
			p := put(value)
			p.Change.Notable = true
			return p
		}))
	}

	switch {
	case n.Scalar():
		queueValues(valuesFrom(n, clues), func(value jsonval.Value) probe.Probe {
			return g.setValue(n, choice{value: value})
		})
	case n.Type == shape.Map:
		queueValues(valuesFrom(n.Key, clues), func(value jsonval.Value) probe.Probe {
			key, _ := value.(string)
			return g.addMember(n, member{key: key, value: n.Item.Sample(0, 0)})
		})
	}
}

// valuesFrom returns the values of a scalar that a message's clues suggest.
func valuesFrom(n *shape.Node, clues shape.Clues) jsonval.List {
	var values jsonval.List
	if n.Type != shape.String && n.Type != shape.Boolean {
		values = beside(clues.Numbers)
	}
	if n.Type == shape.String || n.Type == shape.IntOrString {
		values = append(values, jsonval.Values(stringsFrom(n, clues))...)
	}

	return lists.Filter(values, func(value jsonval.Value) bool { return !n.Refused(value) && !stalls(value) })
}

// stringsFrom returns the words themselves, strings around those that look like domains, and strings of each length.
func stringsFrom(n *shape.Node, clues shape.Clues) []string {
	groups := [][]string{clues.Words}
	for _, word := range clues.Words {
		if strings.ContainsAny(word, "./") {
			groups = append(groups, lists.First(text.Around(word), 6))
		}
	}

	sample, _ := n.Sample(0, 0).(string)
	for _, number := range clues.Numbers {
		groups = append(groups, text.Lengths(sample, int(number)))
	}

	return lists.Interleave(groups...)
}
