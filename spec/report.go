package spec

import (
	"encoding/json"
	"slices"
	"time"

	"github.com/unhook/unhook/internal/lists"
)

// Report is what a run found. It is plain data; package spec/report renders it.
type Report struct {
	// Suite is the suite's file, if it has one.
	Suite string `json:"suite,omitempty"`
	// Targets holds the baseline first.
	Targets  []TargetReport `json:"targets"`
	Cases    []Result       `json:"cases"`
	Gaps     []GapUse       `json:"gaps"`
	Findings []Finding      `json:"findings"`
	Account
	// NotShown is what a person must know before trusting the result. Some of it is
	// among Findings too; the rest is advice.
	NotShown []Finding `json:"notShown"`
	// Times holds how long the targets took over each of Cases, together. Only [Run] sets it.
	Times []time.Duration `json:"-"`
	// Asked holds the case behind each of Cases, or nil for one that was not kept. [Session.Report] leaves it empty.
	Asked []*Case `json:"-"`
}

// Status returns the worst status of the cases and the findings.
func (r *Report) Status() Status {
	worst := StatusPass
	for _, result := range r.Cases {
		worst = worse(worst, result.Status)
	}
	for _, finding := range r.Findings {
		worst = worse(worst, finding.Status)
	}

	return worst
}

// FindingsOf returns the findings of one kind.
func (r *Report) FindingsOf(kind FindingKind) []Finding {
	return lists.Filter(r.Findings, func(finding Finding) bool { return finding.Kind == kind })
}

// Target returns how the named target ran, and whether the report has it.
func (r *Report) Target(name string) (TargetReport, bool) {
	for _, target := range r.Targets {
		if target.Name == name {
			return target, true
		}
	}
	return TargetReport{}, false
}

// Status is how a case or a run ended.
type Status string

// The statuses, from best to worst.
const (
	StatusPass Status = "pass"
	// StatusGap means that every difference and failure is excused by a gap.
	StatusGap  Status = "gap"
	StatusFail Status = "fail"
	// StatusError means that nothing is proved, since an answer is lacking.
	StatusError Status = "error"
)

// Holds reports whether s lets a gate pass.
func (s Status) Holds() bool { return s == StatusPass || s == StatusGap }

// worse takes a status that it does not know, such as none, for an error.
func worse(a, b Status) Status {
	order := []Status{StatusPass, StatusGap, StatusFail}
	rankA, rankB := slices.Index(order, a), slices.Index(order, b)
	if rankA < 0 || rankB < 0 {
		return StatusError
	}

	return order[max(rankA, rankB)]
}

// TargetReport says how a target ran.
type TargetReport struct {
	Name string `json:"name"`
	Setup
	// Calls counts the cases that reached each webhook and policy, in each scope.
	Calls []CallCount `json:"calls,omitempty"`
	// Err is why the target did not start. A finding says so too.
	Err error `json:"-"`
	// Doubts say why the target's answers do not count; see [TargetReport.Trust].
	Doubts []Finding `json:"-"`
}

// CallCount is how often an enforcer was reached in one scope.
type CallCount struct {
	Kind EnforcerKind `json:"kind"`
	Name string       `json:"name"`
	Scope
	Calls int `json:"calls"`
	// Changed counts the calls in which a mutating webhook changed the object.
	Changed int `json:"changed,omitempty"`
	// Objected counts those in which a webhook denied the request, or warned.
	Objected int `json:"objected,omitempty"`
}

// Result is how one case ended.
type Result struct {
	Name string `json:"name"`
	Position
	Status Status `json:"status"`
	// SchemaOnly says that every target rejected the case before any rule under
	// test was reached, so that it proves nothing about parity.
	SchemaOnly bool `json:"schemaOnly,omitempty"`
	// Differences are from the baseline, and Failures from what the case expects.
	// Both list what a gap excuses too.
	Differences []Difference       `json:"differences"`
	Failures    []Failure          `json:"failures,omitempty"`
	Outcomes    map[string]Outcome `json:"outcomes"`
}

// StatusOf returns how the case ended on one target.
func (r Result) StatusOf(target string) Status {
	if !r.Outcomes[target].Answered() {
		return StatusError
	}

	status := StatusPass
	for _, difference := range r.Differences {
		if difference.Target == target {
			status = worse(status, statusGiven(difference.Gaps))
		}
	}
	for _, failure := range r.Failures {
		if failure.Target == target {
			status = worse(status, statusGiven(failure.Gaps))
		}
	}

	return status
}

// statusGiven returns the status of a difference or a failure that these gaps excuse.
func statusGiven(gaps []int) Status {
	if len(gaps) > 0 {
		return StatusGap
	}
	return StatusFail
}

// Kind is an aspect of an outcome in which targets can differ.
type Kind string

// The kinds of difference, and of gap.
const (
	KindVerdict  Kind = "verdict"
	KindErrors   Kind = "errors"
	KindWarnings Kind = "warnings"
	KindStored   Kind = "stored"
	KindCrash    Kind = "crash"
	// KindError is only that of a gap, and only a hunt reads it: a target that panics, or whose answer
	// depends on the order of its mutating policies. No gap excuses that in a case.
	KindError Kind = "error"
)

// Direction says which side of a difference has more.
type Direction string

// The directions. A target that accepts what the baseline rejects is Missing a rejection.
const (
	Missing Direction = "missing"
	Extra   Direction = "extra"
	Changed Direction = "changed"
)

// Difference is one way in which a target's outcome is not the baseline's.
type Difference struct {
	Target    string    `json:"target"`
	Kind      Kind      `json:"kind"`
	Field     string    `json:"field,omitempty"`
	Direction Direction `json:"direction"`
	// Message says what differs, in a sentence with no full stop.
	Message string `json:"message"`
	// Baseline and Value are the two sides of a stored difference; either may be absent.
	Baseline json.RawMessage `json:"baseline,omitempty"`
	Value    json.RawMessage `json:"value,omitempty"`
	// Gaps are the indexes, in the suite's gaps, of those that excuse it.
	Gaps []int `json:"gaps,omitempty"`
}

// Excused reports whether a gap allows the difference.
func (d Difference) Excused() bool { return len(d.Gaps) > 0 }

func (d Difference) losesRejection() bool { return d.Kind == KindVerdict && d.Direction == Missing }

// Failure is one way in which a target's outcome is not what the case expects.
type Failure struct {
	Target string `json:"target"`
	Kind   Kind   `json:"kind"`
	// Message says what is wrong, in a sentence with no full stop.
	Message string `json:"message"`
	// Advice says what to do, in a sentence. It is empty where Message says so itself.
	Advice string `json:"-"`
	// Repeats says that a difference, or a failure of the baseline, already tells
	// the same. Reports for people leave such a failure out.
	Repeats bool `json:"-"`
	// Gaps are the indexes, in the suite's gaps, of those that excuse it.
	Gaps []int `json:"gaps,omitempty"`
}

// Excused reports whether a gap allows the failure.
func (f Failure) Excused() bool { return len(f.Gaps) > 0 }

// GapUse is a gap, and the number of cases in which it excused something.
type GapUse struct {
	Gap
	Matched int `json:"matched"`
}
