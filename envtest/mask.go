package envtest

import (
	"encoding/json"

	"github.com/unhook/unhook/internal/builtin"
	"github.com/unhook/unhook/spec"
)

// written returns the objects of the request.
func (s *stage) written() builtin.Written {
	return append(builtin.Written{s.request.Object, s.request.OldObject}, s.request.Given...)
}

// masked returns an outcome less what the server made up for one of its own kinds.
func (s *stage) masked(outcome spec.Outcome) spec.Outcome {
	written := s.written()
	mask := written.MaskTokenVolume

	if outcome.Stored != nil {
		outcome.Stored = written.Mask(json.RawMessage(mask(string(outcome.Stored))), s.began)
	}
	outcome.Message = mask(outcome.Message)
	for i, cause := range outcome.Errors {
		outcome.Errors[i].Field, outcome.Errors[i].Message = mask(cause.Field), mask(cause.Message)
	}
	for i, warning := range outcome.Warnings {
		outcome.Warnings[i] = mask(warning)
	}
	return outcome
}
