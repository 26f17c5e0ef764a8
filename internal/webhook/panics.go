package webhook

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptrace"
	"runtime/debug"
	"time"

	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/apimachinery/pkg/util/wait"
)

// outputLag is how long a program's output may trail its answer.
const outputLag = 500 * time.Millisecond

// controller-runtime recovers from a handler's panic by itself, and tells only these of it.
func init() { utilruntime.PanicHandlers = append(utilruntime.PanicHandlers, notePanic) }

// panicWatch finds the stack of one call's panic, in what the webhook prints during the call.
type panicWatch struct {
	// program is nil unless the webhook is a command.
	program *program
	output  *output
	offset  int
	// callers are the names by which a log may know the call: its uid, and the addresses that it came from.
	callers []string
}

type panicWatchKey struct{}

// watchPanics starts a watch, for a call that is made with the context that it returns.
func (b *Backend) watchPanics(ctx context.Context, uid string) (context.Context, *panicWatch) {
	watch := &panicWatch{program: b.program, output: &output{}, callers: []string{uid}}
	if b.program == nil {
		return context.WithValue(ctx, panicWatchKey{}, watch), watch
	}

	watch.output, watch.offset = b.program.output, b.program.output.offset()
	return httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{GotConn: func(got httptrace.GotConnInfo) {
		watch.callers = append(watch.callers, got.Conn.LocalAddr().String())
	}}), watch
}

// notePanic gives the stack of a panic in this process to the call's watch. It must be called while the stack stands.
func notePanic(ctx context.Context, _ any) {
	if watch, ok := ctx.Value(panicWatchKey{}).(*panicWatch); ok {
		_, _ = watch.output.Write(debug.Stack()) // it cannot fail
	}
}

// withStack adds the stack to a failure that came of a panic.
func (w *panicWatch) withStack(ctx context.Context, failure error) error {
	_, broke := errors.AsType[brokenError](failure)
	status, _ := errors.AsType[statusError](failure)
	if !broke && status.code != http.StatusInternalServerError {
		return failure
	}

	var stack string
	_ = wait.PollUntilContextTimeout(ctx, outputLag/50, outputLag, true, func(context.Context) (bool, error) {
		isComplete := w.program == nil || w.program.hasExited()
		stack = findStack(w.output.since(w.offset), w.callers)
		return stack != "" || isComplete, nil
	})

	if stack == "" {
		return failure
	}
	return fmt.Errorf("%w\n%s", failure, stack)
}
