package spec

import (
	"fmt"

	"github.com/unhook/unhook/internal/dump"
	"github.com/unhook/unhook/internal/lists"
)

// Account says what became of each rule in the Go source of the baseline's webhook. It is empty
// if that source was not read, and the report's NotShown then says why.
type Account struct {
	// Rejections are in the order of the source.
	Rejections []Rejection `json:"rejections"`
	// Defaults are the branches of a mutating webhook that no case took, so that what they do was not compared.
	Defaults []Branch `json:"defaults"`
	// Sources has the text of each file that those are in.
	Sources map[string]string `json:"-"`
}

// Count returns how many of the rejections have a status.
func (a Account) Count(status RejectionStatus) int {
	return len(lists.Filter(a.Rejections, func(r Rejection) bool { return r.Status == status }))
}

// Rejection is a place in a webhook's Go source that makes an error, and that admission can reach.
type Rejection struct {
	Target string `json:"target"`
	Position
	Function string `json:"function"`
	// Message is the error's, as far as the source has it. What is only known at run time stands as a verb, such as %s.
	Message string          `json:"message"`
	Status  RejectionStatus `json:"status"`
	// Case names the first case that shows the status, and CaseAt is where it is. Both are empty if none does.
	Case   string   `json:"case"`
	CaseAt Position `json:"caseAt,omitzero"`
	// Reason is that of the gap or the waiver, if the status rests on one, or says why the case leaves it masked.
	Reason string `json:"reason,omitempty"`
}

// Format prints the whole of r for %+v.
func (r Rejection) Format(state fmt.State, verb rune) { dump.Format(state, verb, r) }

// RejectionStatus is what a run shows of a [Rejection].
type RejectionStatus string

// The statuses of a rejection.
const (
	// RejectionMatched alone refused a request that every candidate refused too, and is nowhere lost.
	RejectionMatched RejectionStatus = "matched"
	// RejectionGap refused a request that a candidate accepts, and a gap excuses that.
	RejectionGap RejectionStatus = "gap"
	// RejectionWaived is unreached or masked, and a waiver says why it must be.
	RejectionWaived RejectionStatus = "waived"
	// RejectionLost refused a request that a candidate accepts.
	RejectionLost RejectionStatus = "lost"
	// RejectionMasked ran, but only beside other faults, so nothing is known of it.
	RejectionMasked RejectionStatus = "masked"
	// RejectionUnreached ran in no request.
	RejectionUnreached RejectionStatus = "unreached"
)

// Accounted reports whether a rejection with this status needs no more work.
func (s RejectionStatus) Accounted() bool {
	return s == RejectionMatched || s == RejectionGap || s == RejectionWaived
}

// Branch is a part of a mutating webhook's Go source that only some requests run.
type Branch struct {
	Target string `json:"target"`
	Position
	Function string `json:"function"`
	// Condition is the source of what leads into it, such as `if spec.Size == 0`.
	Condition string `json:"condition"`
}

// Format prints the whole of b for %+v.
func (b Branch) Format(state fmt.State, verb rune) { dump.Format(state, verb, b) }
