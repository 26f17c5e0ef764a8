package triage

import (
	"regexp"
	"slices"
	"strings"

	"github.com/unhook/unhook/internal/gosource"
	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/hunt/internal/probe"
)

// Excuses reports whether a gap allows one cause of a difference, as [spec.Suite.Excuses] does.
type Excuses func(spec.Difference, spec.Cause) bool

// Examine finds what is wrong and not excused. targets holds their names, the baseline's
// first. catalog is that of the baseline's source, or nil.
func Examine(a probe.Answered, targets []string, catalog *gosource.Catalog, excuses Excuses) Witness {
	e := examiner{Witness: Witness{Answered: a}, baseline: targets[0], catalog: catalog, excuses: excuses}

	for _, target := range targets {
		if !a.Result.StatusOf(target).Holds() {
			e.examineOutcome(target)
		}
	}
	for _, difference := range a.Result.Differences {
		if !difference.Excused() || difference.Kind == spec.KindVerdict {
			e.examineDifference(difference)
		}
	}

	return e.Witness
}

// examiner collects the symptoms of one witness.
type examiner struct {
	Witness
	baseline string
	catalog  *gosource.Catalog
	excuses  Excuses
}

// symptomOf returns a symptom whose rule is known only by its message.
func (e *examiner) symptomOf(target string, kind spec.Kind, direction spec.Direction, cause spec.Cause) Symptom {
	s := Symptom{
		Target: target, Kind: kind, Direction: direction,
		Field: namedField(e.Probe, cause.Field), Message: probe.Message(cause), causes: []spec.Cause{cause},
	}

	// A word before a colon that is no field of the object, as in "json: cannot unmarshal", is part of the message.
	if path := jsonval.ParsePath(cause.Field); len(path) == 1 && e.Kind.Root.Field(path[0].Key) == nil &&
		kind != spec.KindStored {
		s.Field, s.Message = "", cause.Field+": "+s.Message
	}

	// A warning has no field to name, so its words say what it is about.
	s.rule, s.roams = e.ExactTemplates(s.Message), s.Field == "" && kind != spec.KindWarnings
	if kind == spec.KindVerdict {
		s.complaint = complaintIn(s.Message)
	}
	s.ofExpression = e.isFromExpression(s)
	if s.ofExpression {
		s.rule = e.ExactTemplates(quotedWord.ReplaceAllString(s.Message, "$1"))
	} else if own, wraps := beforeWrapped(s.Message); wraps && kind == spec.KindVerdict && !s.roams {
		s.rule = append(s.rule, e.ExactTemplates(own)...)
	}

	// Nothing in such a message is the request's, although the request may have the same word or number.
	if message, found := e.Kind.ConstantMessage(cause.Field + ": " + cause.Message); found && s.ofExpression {
		s.rule, s.isConstant = []string{message}, true
	}
	return s
}

var quotedWord = regexp.MustCompile(`"([\w./-]*)"`)

// isFromExpression reports whether a symptom's message is that of a CEL rule. What such a message quotes is mostly
// its own: `the domain "a.io" is reserved` and `the domain "b.io" is reserved` are two rules.
func (e *examiner) isFromExpression(s Symptom) bool {
	rejecting := e.Result.Outcomes[s.Target]
	if s.losesRule() {
		rejecting = e.Baseline()
	}
	return s.Kind == spec.KindVerdict && (rejecting.Layer == spec.LayerCEL || rejecting.Layer == spec.LayerPolicy)
}

// parserWords are signs of a parser's complaint: it quotes its input, or wraps another.
var parserWords = regexp.MustCompile(`: |"`)

// beforeWrapped returns a rule's own words, if it passes on a parser's: `is no schedule: bad hour "x"` has
// the same fault as `is no schedule: no day "y"`. Under three words say too little to stand alone.
// What starts with the value is the rule's own sentence, under a heading that other rules may share.
func beforeWrapped(message string) (own string, wraps bool) {
	own, rest, _ := strings.Cut(message, ": ")
	return own + ":", strings.Count(own, " ") >= 2 && parserWords.MatchString(rest) && rest[0] != '"'
}

func (e *examiner) add(s Symptom) {
	i := slices.IndexFunc(e.Symptoms, s.same)
	if i < 0 {
		e.Symptoms = append(e.Symptoms, s)
	} else {
		e.Symptoms[i].causes = slices.Concat(e.Symptoms[i].causes, s.causes)
		e.Symptoms[i].directions = slices.Concat(e.Symptoms[i].directions, s.directions)
	}
}

// examineOutcome finds what is wrong whatever the other targets do: no answer, no one answer, and crashes.
func (e *examiner) examineOutcome(target string) {
	outcome := e.Result.Outcomes[target]
	if e.isOwnFailure(outcome) {
		// A stack may follow, which differs on each call. Only its first line tells one panic from another.
		message, stack, _ := strings.Cut(outcome.Message, "\n")
		if strings.HasPrefix(stack, "panic: ") {
			message, _, _ = strings.Cut(stack, "\n")
		}
		e.add(e.symptomOf(target, Failed, "", spec.Cause{Message: message}))
	}

	if outcome.DependsOnOrder != "" {
		s := e.symptomOf(target, Unordered, "", spec.Cause{Message: "depends on the order"})
		s.Message = "" // the title says it
		e.add(s)
	}

	crash := spec.Difference{Target: target, Kind: spec.KindCrash, Direction: spec.Extra}
	for _, cause := range outcome.Errors {
		if cause.Crashed && !e.excuses(crash, cause) {
			e.add(e.symptomOf(target, spec.KindCrash, "", cause))
		}
	}
}

// isOwnFailure tells a target's failure from a request that cannot be made.
func (e *examiner) isOwnFailure(outcome spec.Outcome) bool {
	switch outcome.Fault {
	case spec.FaultWebhook:
		return true
	case spec.FaultServer:
		return e.AnyAnswered()
	case spec.FaultCase:
		// With nothing to store first, it is the target that lacks the kind or the version.
		return e.AnyAnswered() && e.Old == nil && len(e.Given) == 0
	}
	return false
}

// warningPrefix is what the server puts before the message of a policy that only warns.
var warningPrefix = regexp.MustCompile(
	`^Validation failed for ValidatingAdmissionPolicy '[^']*' with binding '[^']*': `)

func (e *examiner) examineDifference(d spec.Difference) {
	// The stricter side is the one that has the rejection, or the more warnings.
	stricter, looser := d.Target, e.baseline
	if d.Direction == spec.Missing {
		stricter, looser = looser, stricter
	}

	switch d.Kind {
	case spec.KindStored:
		s := e.symptomOf(d.Target, d.Kind, "", spec.Cause{Field: d.Field})
		s.Field, s.directions = storedField(e.Probe, d.Field), []spec.Direction{d.Direction}
		e.add(s)
	case spec.KindWarnings:
		for _, warning := range e.surplusWarnings(d, stricter, looser) {
			cause := spec.Cause{Message: warningPrefix.ReplaceAllString(warning, "")}
			e.add(e.symptomOf(d.Target, d.Kind, d.Direction, cause))
		}
	case spec.KindVerdict:
		e.examineVerdict(d, stricter)
	}
}

// surplusWarnings returns the stricter side's warnings that no gap declares, and that the looser
// side does not give too. If that leaves none, the difference still stands, so it returns them all.
func (e *examiner) surplusWarnings(d spec.Difference, stricter, looser string) []string {
	all := e.Result.Outcomes[stricter].Warnings

	surplus := lists.Filter(all, func(warning string) bool {
		isShared := slices.ContainsFunc(e.Result.Outcomes[looser].Warnings, func(other string) bool {
			return strings.Contains(warning, other) || strings.Contains(other, warning)
		})
		return !isShared && !e.excuses(d, spec.Cause{Message: warning})
	})

	if len(surplus) == 0 {
		return all
	}
	return surplus
}

func (e *examiner) examineVerdict(d spec.Difference, rejecting string) {
	// maxCauses bounds the work on a long list in which every item is refused.
	const maxCauses = 32

	outcome := e.Result.Outcomes[rejecting]
	causes := lists.First(outcome.Errors, maxCauses)
	isOpen := func(cause spec.Cause) bool { return !d.Excused() && !e.excuses(d, cause) }

	told := false
	judged := lists.Filter(causes, func(cause spec.Cause) bool { return !cause.Crashed })
	for _, s := range e.rulesBehind(d, outcome.Trail, judged) {
		if slices.ContainsFunc(s.causes, isOpen) {
			e.add(s)
			told = true
		} else {
			e.excused = append(e.excused, s)
		}
	}
	if d.Excused() {
		return
	}

	// A crash's own symptom stands for the rejection that it brings about.
	for i, s := range e.Symptoms {
		if s.Target == rejecting && s.Kind == spec.KindCrash {
			e.Symptoms[i].refusals = append(s.refusals, refusal{d.Target, d.Direction})
			told = true
		}
	}

	// A gap may declare the crash and not the verdict, or all of the first causes and not a later one.
	if !told {
		open := append(lists.Filter(outcome.Errors, isOpen), spec.Cause{Field: d.Field})
		e.add(e.symptomOf(d.Target, d.Kind, d.Direction, open[0]))
	}
}
