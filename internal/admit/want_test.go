package admit

import (
	"fmt"
	"slices"
	"strings"

	"github.com/unhook/unhook/spec"
)

// want is what a row holds an outcome to. Each text is a part of the outcome's.
type want struct {
	verdict spec.Verdict
	layer   spec.Layer
	fault   spec.Fault
	// causes are all of them, in order.
	causes   []spec.Cause
	warnings []string
	message  string
	stored   string
}

func accepts(crashes ...spec.Cause) want { return want{verdict: spec.Accepted, causes: crashes} }

func rejects(layer spec.Layer, causes ...spec.Cause) want {
	return want{verdict: spec.Rejected, layer: layer, causes: causes}
}

func bySchema(causes ...spec.Cause) want  { return rejects(spec.LayerSchema, causes...) }
func byRule(causes ...spec.Cause) want    { return rejects(spec.LayerCEL, causes...) }
func byWebhook(causes ...spec.Cause) want { return rejects(spec.LayerWebhook, causes...) }
func byPolicy(causes ...spec.Cause) want  { return rejects(spec.LayerPolicy, causes...) }

func fails(fault spec.Fault, message string) want {
	return want{verdict: spec.Errored, fault: fault, message: message}
}

func at(field, text string) spec.Cause { return spec.Cause{Field: field, Message: text} }
func crash(field, text string) spec.Cause {
	return spec.Cause{Field: field, Message: text, Crashed: true}
}

func (w want) saying(message string) want {
	w.message = message
	return w
}

func (w want) storing(part string) want {
	w.stored = part
	return w
}

func (w want) warning(warnings ...string) want {
	w.warnings = warnings
	return w
}

// check returns an error unless the outcome is the one that is wanted.
func (w want) check(got spec.Outcome) error {
	sameCause := func(wanted, cause spec.Cause) bool {
		return cause.Field == wanted.Field && cause.Crashed == wanted.Crashed &&
			strings.Contains(cause.Message, wanted.Message)
	}
	crashed := slices.ContainsFunc(w.causes, func(cause spec.Cause) bool { return cause.Crashed })

	sameKind := got.Verdict == w.verdict && got.Layer == w.layer && got.Fault == w.fault && got.Crashed == crashed
	sameLists := slices.EqualFunc(w.causes, got.Errors, sameCause) && slices.Equal(w.warnings, got.Warnings)
	sameTexts := strings.Contains(got.Message, w.message) && strings.Contains(string(got.Stored), w.stored)
	if sameKind && sameLists && sameTexts {
		return nil
	}

	stored := string(got.Stored)
	got.Stored = nil
	return fmt.Errorf("want %+v\ngot  %+v\nstored %s", w, got, stored)
}
