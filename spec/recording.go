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
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/unhook/unhook/internal/rawjson"
	"github.com/unhook/unhook/internal/source"
)

const (
	recordingVersion = 1
	replayEngine     = "recording"
	maxRecordingSize = 512 << 20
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
	if report.Targets[index].Unreached() {
		return nil, fmt.Errorf("nothing was recorded, since no case reached the webhook or the policies of %s; check their rules, or record more cases", target)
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
	if err := file.check(); err != nil {
		return nil, fmt.Errorf("nothing was recorded, since %s does not always answer alike: %w", target, err)
	}
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", " ")
	if err := encoder.Encode(file); err != nil {
		return nil, err
	}
	if out.Len() > maxRecordingSize {
		return nil, fmt.Errorf("nothing was recorded, since the file would pass the limit of %d MiB; split the suite", maxRecordingSize>>20)
	}
	return out.Bytes(), nil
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
	file, err := readRecording(target.Recording)
	if err != nil {
		return nil, err
	}
	r := &replayer{file: target.Recording, outcomes: map[string]Outcome{}, names: map[string]bool{}}
	r.setup = Setup{Engine: replayEngine, Kubernetes: file.Kubernetes, Enforcers: file.Enforcers}
	for i := range r.setup.Enforcers {
		r.setup.Enforcers[i].Position = Position{File: target.Recording}
	}
	for _, c := range file.Cases {
		c.Outcome.Stored = compact(c.Outcome.Stored)
		r.outcomes[c.Request], r.names[c.Name] = c.Outcome, true
	}
	return r, nil
}

// compact undoes the file's indentation, so that equal objects are equal bytes.
func compact(raw json.RawMessage) json.RawMessage {
	if raw == nil {
		return nil
	}
	return rawjson.Canonical(raw)
}

func readRecording(path string) (file recording, err error) {
	opened, err := os.Open(path)
	if err != nil {
		return file, fmt.Errorf("%w; `unhook record` makes a recording", err)
	}
	defer func() { _ = opened.Close() }()
	data, err := io.ReadAll(io.LimitReader(source.Text(opened), maxRecordingSize))
	if err != nil {
		return file, err
	}
	damaged := func(reason error) error {
		at := Position{File: path}
		if syntax, ok := errors.AsType[*json.SyntaxError](reason); ok {
			at.Line = 1 + bytes.Count(data[:syntax.Offset], []byte("\n"))
		}
		return at.errorf("not a sound recording: %w; restore it, or record again", reason)
	}
	// The version is read first, since another may have any shape.
	var head struct{ Version json.RawMessage }
	if err := json.Unmarshal(data, &head); err != nil {
		return file, damaged(err)
	}
	if head.Version == nil {
		return file, damaged(errors.New("it states no version"))
	}
	if string(head.Version) != strconv.Itoa(recordingVersion) {
		return file, Position{File: path}.errorf("this recording has format version %.20s, and this unhook reads %d; upgrade unhook", head.Version, recordingVersion)
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&file); err != nil {
		return file, damaged(err)
	}
	if err := file.check(); err != nil {
		return file, damaged(err)
	}
	return file, nil
}

// check refuses answers that could not be replayed faithfully.
func (r recording) check() error {
	first := map[string]recordedCase{}
	for _, c := range r.Cases {
		if !c.Outcome.answered() {
			return fmt.Errorf("%q is neither accepted nor rejected", c.Name)
		}
		other, twice := first[c.Request]
		if !twice {
			first[c.Request] = c
		} else if a, b := c.Outcome, other.Outcome; a.Verdict != b.Verdict || len(a.Warnings) != len(b.Warnings) || !bytes.Equal(compact(a.Stored), compact(b.Stored)) {
			return fmt.Errorf("%q and %q make the same request, and have different answers", other.Name, c.Name)
		}
	}
	return nil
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
