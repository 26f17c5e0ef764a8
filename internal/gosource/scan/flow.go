package scan

import (
	"context"
	"go/types"

	"golang.org/x/tools/go/ssa"

	"github.com/unhook/unhook/internal/lists"
)

// flow finds the sites whose errors get into a response.
type flow struct {
	*admission
	frames map[frame]*frame
	known  map[siteKey]*site
	// open are the joints that are being followed, and decoding the unmarshalers.
	open       map[*site]bool
	decoding   map[*ssa.Function]bool
	steps      int
	isCanceled func() bool
}

func newFlow(ctx context.Context, a *admission) *flow {
	return &flow{
		admission:  a,
		frames:     map[frame]*frame{},
		known:      map[siteKey]*site{},
		open:       map[*site]bool{},
		decoding:   map[*ssa.Function]bool{},
		isCanceled: func() bool { return ctx.Err() != nil },
	}
}

// frame is the call through which a function was entered, so that its parameters lead back to that call alone.
type frame struct {
	call   ssa.CallInstruction
	callee *ssa.Function
	up     *frame
}

// ref is a value in one call of its function, or in any if it has no frame.
type ref struct {
	value ssa.Value
	frame *frame
}

func (r ref) to(value ssa.Value) ref { return ref{value, r.frame} }

func refs(values []ssa.Value, in *frame) []ref {
	return lists.Map(values, func(value ssa.Value) ref { return ref{value, in} })
}

const (
	maxFrames = 6
	// maxEntries is how often one walk enters a function with all the calls that led there.
	maxEntries = 16
	// maxSteps is a hundred times what the largest operators take.
	maxSteps = 10_000_000
)

// enter returns the one frame for a call. One that is too deep forgets how it came about.
func (f *flow) enter(up *frame, call ssa.CallInstruction, callee *ssa.Function) *frame {
	depth := 0
	for outer := up; outer != nil; outer = outer.up {
		depth++
		if depth >= maxFrames || outer.callee == callee {
			up = nil
		}
	}

	key := frame{call, callee, up}
	if f.frames[key] == nil {
		f.frames[key] = &key
	}
	return f.frames[key]
}

// descend returns the frame in which a walk follows a call. Validators that call each other from many
// places have more paths than can be followed, so after a while it keeps only the call itself.
func (w *walk) descend(up *frame, call ssa.CallInstruction, callee *ssa.Function) *frame {
	w.entries[callee]++
	if w.entries[callee] > maxEntries {
		up = nil
	}
	return w.enter(up, call, callee)
}

// carries reports whether a value of a type may hold an error or a reason.
func (f *flow) carries(t types.Type) bool {
	return holds(t, func(t types.Type) bool {
		switch t.Underlying().(type) {
		case *types.Interface:
			return isError(t) || named(t) == nil
		case *types.Signature:
			return true
		case *types.Struct:
			isRecord := f.isOwn(t) && member(t, "metadata") == nil
			return isError(t) || isRecord || isBuffer(t) || member(t, "message", "causes") != nil
		}
		return isString(t) || isError(t)
	})
}
