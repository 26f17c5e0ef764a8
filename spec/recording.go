package spec

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/unhook/unhook/internal/rawjson"
	"github.com/unhook/unhook/internal/source"
)

const (
	recordingVersion = 1
	replayEngine     = "recording"
)

type recording struct {
	Version    int            `json:"version"`
	Target     string         `json:"target"`
	Kubernetes string         `json:"kubernetes"`
	Enforcers  []Enforcer     `json:"enforcers,omitempty"`
	Cases      []recordedCase `json:"cases"`
}

// recordedCase is found by its request, so that cases can be renamed and moved.
type recordedCase struct {
	File    string  `json:"file,omitempty"`
	Name    string  `json:"name"`
	Request string  `json:"request"`
	Outcome Outcome `json:"outcome"`
}

// Record returns the named target's outcomes in a report of this suite, as a
// file for [Target.Recording]. It refuses a run in which that target gave an
// error, or was not reached.
func Record(suite *Suite, report *Report, target string) ([]byte, error) {
	index := slices.IndexFunc(report.Targets, func(t TargetReport) bool { return t.Name == target })
	if index < 0 || len(report.Cases) != len(suite.Cases) {
		return nil, fmt.Errorf("the report is not of this suite's target %s", target)
	}
	for _, finding := range report.Findings {
		if finding.Target == target && finding.Status == StatusError {
			return nil, finding.errorf("nothing was recorded: %s", finding.Message)
		}
	}
	file := recording{Version: recordingVersion, Target: target, Kubernetes: report.Targets[index].Kubernetes}
	for _, enforcer := range report.Targets[index].Enforcers {
		enforcer.Position = Position{}
		file.Enforcers = append(file.Enforcers, enforcer)
	}
	for i, c := range suite.Cases {
		outcome := report.Cases[i].Outcomes[target]
		if !outcome.answered() {
			return nil, c.errorf("nothing was recorded, since %s gave no answer to %q: %s", target, c.Name, outcome.Message)
		}
		file.Cases = append(file.Cases, recordedCase{relative(suite.File, c.File), c.Name, c.Request.complete(suite.FieldValidation).digest(), outcome})
	}
	slices.SortStableFunc(file.Cases, func(a, b recordedCase) int { return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Name, b.Name)) })
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", " ")
	err := encoder.Encode(file)
	return out.Bytes(), err
}

// relative names file as seen from the suite, so that a recording is the same on every machine.
func relative(suite, file string) string {
	from, errFrom := filepath.Abs(filepath.Dir(suite))
	to, errTo := filepath.Abs(file)
	path, err := filepath.Rel(from, to)
	if file == "" || errors.Join(errFrom, errTo, err) != nil {
		return file
	}
	return filepath.ToSlash(path)
}

// digest identifies a complete request, however its objects are laid out. It is
// part of the recording format, so it names each field that it takes.
func (r Request) digest() string {
	user := User{}
	if r.User != nil {
		user = *r.User
	}
	hash := sha256.New()
	_, _ = fmt.Fprintf(hash, "%q %q %t %q %q %q", r.Operation, r.Subresource, r.Legacy, r.FieldValidation, user.Name, user.Groups) // a hash takes every write
	for _, object := range append([]json.RawMessage{r.Object, r.OldObject}, r.Given...) {
		hash.Write(append([]byte("\n"), rawjson.Canonical(object)...))
	}
	return "sha256:" + hex.EncodeToString(hash.Sum(nil))
}

// replayer answers from a recording.
type replayer struct {
	file     string
	setup    Setup
	outcomes map[string]Outcome
	names    map[string]bool
}

func replay(target Target) (Server, error) {
	documents, err := source.Files{}.Read(target.Recording)
	if err != nil {
		return nil, fmt.Errorf("%w; `unhook record` makes a recording", err)
	}
	damaged := func(reason string) error {
		return Position{File: target.Recording}.errorf("not a sound recording: %s; restore it, or record again", reason)
	}
	if len(documents) != 1 || !documents[0].Get("version").IsScalar() {
		return nil, damaged("it states no version")
	}
	if version := documents[0].Get("version"); version.Text() != fmt.Sprint(recordingVersion) {
		return nil, version.Errorf("this recording has format version %s, and this unhook reads %d; upgrade unhook", version.Text(), recordingVersion)
	}
	raw, err := documents[0].JSON()
	if err != nil {
		return nil, err
	}
	var file recording
	decoder := json.NewDecoder(bytes.NewReader(raw))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&file); err != nil {
		return nil, damaged(err.Error())
	}
	r := &replayer{file: target.Recording, outcomes: map[string]Outcome{}, names: map[string]bool{}}
	r.setup = Setup{Engine: replayEngine, Kubernetes: file.Kubernetes, Enforcers: file.Enforcers}
	for _, c := range file.Cases {
		if !c.Outcome.answered() {
			return nil, damaged(fmt.Sprintf("%q is neither accepted nor rejected", c.Name))
		}
		r.outcomes[c.Request], r.names[c.Name] = c.Outcome, true
	}
	return r, nil
}

func (r *replayer) answer(name string, request Request) Outcome {
	if outcome, ok := r.outcomes[request.digest()]; ok {
		return outcome
	}
	format := "%s has no answer to this case; run `unhook record` again where the recorded target still exists, or keep the case in a suite without the recording"
	if r.names[name] {
		format = "this case's request changed since %s was made; restore the request, or run `unhook record` again where the recorded target still exists"
	}
	return Outcome{Verdict: Errored, Fault: FaultCase, Message: fmt.Sprintf(format, r.file)}
}

func (r *replayer) Ask(_ context.Context, request Request) Outcome { return r.answer("", request) }
func (r *replayer) Setup() Setup                                   { return r.setup }
func (r *replayer) Close() error                                   { return nil }
