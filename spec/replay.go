package spec

import (
	"context"
	"fmt"
	"sync"

	"github.com/unhook/unhook/internal/builtin"
	"github.com/unhook/unhook/internal/jsonval"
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
	cases    []recordedCase
	// asked holds the digests of the requests that were made.
	asked sync.Map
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
	r.notShown, r.cases = file.NotShown, file.Cases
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

// recordedCaveats returns what the recordings' own runs did not show, and what this run does not ask of them.
func recordedCaveats(runners []*runner, everyCase bool) []Finding {
	var findings []Finding
	for _, r := range runners {
		recorded, ok := r.server.(*replayer)
		if !ok {
			continue
		}

		at := Position{File: recorded.path}
		if recorded.version == 1 {
			findings = append(findings, caveat(FindingPartial, r.target.Name, at,
				"a recording of version 1 does not say what its run left unreached, nor how the CRDs may be upgraded"))
		}
		for _, old := range recorded.notShown {
			findings = append(findings, caveat(old.Kind, r.target.Name, at, "when it was recorded, %s", old.Message))
		}
		if unasked := recorded.unasked(); everyCase && unasked.count > 0 {
			findings = append(findings, caveat(FindingPartial, r.target.Name, at,
				"it has answers to %s, which the suite no longer has; restore what was lost by mistake", unasked))
		}
	}
	return findings
}

func (r *replayer) unasked() examples {
	var unasked examples
	for _, c := range r.cases {
		if _, asked := r.asked.Load(c.Request); !asked {
			unasked.add(Case{Position: Position{File: c.File}, Name: c.Name})
		}
	}
	return unasked
}

// answer uses the case's name only to tell a new case from one that was edited.
func (r *replayer) answer(name string, request Request) Outcome {
	digest := request.digest()
	r.asked.Store(digest, true)

	if outcome, ok := r.outcomes[digest]; ok {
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
