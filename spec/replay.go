package spec

import (
	"context"
	"fmt"

	"github.com/unhook/unhook/internal/builtin"
	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/lists"
)

// replayEngine is the [Setup.Engine] of a target that is a recording.
const replayEngine = "recording"

// replayer is a [Server] that answers from a recording.
type replayer struct {
	path string
	// target is the name of the target that was recorded.
	target   string
	version  int
	setup    Setup
	notShown []Finding
	outcomes map[string]Outcome
	names    map[string]bool
}

func replay(path string) (Server, error) {
	file, err := readRecording(path)
	if err != nil {
		return nil, err
	}

	r := &replayer{
		path: path, target: file.Target, version: file.Version,
		outcomes: map[string]Outcome{}, names: map[string]bool{},
	}
	r.setup = Setup{Engine: replayEngine, Kubernetes: file.Kubernetes, Enforcers: file.Enforcers, CRDs: file.CRDs}
	r.notShown = file.NotShown
	for i := range r.setup.Enforcers {
		r.setup.Enforcers[i].Position = Position{File: path}
	}

	for _, c := range file.Cases {
		// Without the file's indentation, equal objects are equal bytes.
		c.Outcome.Stored = jsonval.Canonical(c.Outcome.Stored)
		r.outcomes[c.Request], r.names[c.Name] = c.Outcome, true
	}

	return r, nil
}

// recordedCaveats returns what the recordings' own runs did not show.
func recordedCaveats(runners []*runner) []Finding {
	var findings []Finding
	for _, r := range runners {
		if recorded, ok := r.server.(*replayer); ok {
			findings = append(findings, lists.Map(recorded.notShown, func(old Finding) Finding {
				return caveat(old.Kind, r.target.Name, Position{File: recorded.path}, "when it was recorded, %s", old.Message)
			})...)
		}
	}
	return findings
}

// answer uses the case's name only to tell a new case from one that was edited.
func (r *replayer) answer(name string, request Request) Outcome {
	if outcome, ok := r.outcomes[request.digest()]; ok {
		if r.version == 1 && outcome.Stored != nil {
			outcome.Stored = builtin.Upgrade(outcome.Stored, request.Object, request.OldObject, request.Legacy)
		}
		return outcome
	}

	const recordAgain = "run `unhook record` again where the recorded target still exists"
	if request.Method != "" && r.hasAsReplace(request) {
		return errored(FaultCase, fmt.Sprintf(
			"%s holds the answer to this update as a replace, and it is now sent by method: %s; "+
				"give the case `method: replace`, or %s", r.path, request.Method, recordAgain))
	}
	if r.names[name] {
		return errored(FaultCase,
			fmt.Sprintf("this case's request changed since %s was made; restore the request, or %s",
				r.path, recordAgain))
	}
	return errored(FaultCase, fmt.Sprintf(
		"%s has no answer to this case; %s, or keep the case in a suite without the recording", r.path, recordAgain))
}

// hasAsReplace is true of the updates of a suite that has gained a method since it was recorded.
func (r *replayer) hasAsReplace(request Request) bool {
	request.Method, request.Manager, request.Patch = MethodReplace, "", nil
	_, has := r.outcomes[request.digest()]
	return has
}

func (r *replayer) Ask(_ context.Context, request Request) Outcome { return r.answer("", request) }
func (r *replayer) Setup() Setup                                   { return r.setup }
func (r *replayer) Close() error                                   { return nil }
