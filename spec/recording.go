package spec

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/source"
)

const (
	// recordingVersion 2 may have more fields than 1, and holds built-in objects as a default cluster stores them.
	recordingVersion = 2
	maxRecordingSize = 512 << 20
)

// recording is the file that [Record] makes. Every release must read what any earlier one wrote.
type recording struct {
	Version    int        `json:"version"`
	Target     string     `json:"target"`
	Kubernetes string     `json:"kubernetes"`
	Enforcers  []Enforcer `json:"enforcers,omitempty"`
	CRDs       []CRD      `json:"crds,omitempty"`
	// NotShown is what the recorded run did not show of the target, and a replay could not tell.
	NotShown []Finding      `json:"notShown,omitempty"`
	Cases    []recordedCase `json:"cases"`
}

// recordedCase is found by its request, so that cases can be renamed and moved.
type recordedCase struct {
	File    string  `json:"file,omitempty"`
	Name    string  `json:"name"`
	Request string  `json:"request"`
	Outcome Outcome `json:"outcome"`
}

// digest identifies a complete request, however its objects are laid out. It is
// part of the recording format, so it names each field that it takes.
func (r Request) digest() string {
	user := User{}
	if r.User != nil {
		user = *r.User
	}

	text := fmt.Appendf(nil, "%q %q %t %q %q %q",
		r.Operation, r.Subresource, r.Legacy, r.FieldValidation, user.Name, user.Groups)
	for _, object := range append([]json.RawMessage{r.Object, r.OldObject}, r.Given...) {
		text = append(append(text, '\n'), jsonval.Canonical(object)...)
	}

	// A replace adds nothing, since it is all that the first recordings could hold.
	if r.Method == MethodApply || r.Patch != nil {
		text = fmt.Appendf(text, "\n%q %q %s", r.Method, r.Manager, jsonval.Canonical(r.Patch))
	}

	sum := sha256.Sum256(text)
	return "sha256:" + hex.EncodeToString(sum[:])
}

func (r recording) encode() ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", " ")

	if err := encoder.Encode(r); err != nil {
		return nil, err
	}
	if out.Len() > maxRecordingSize {
		return nil, fmt.Errorf("the file would pass the limit of %d MiB; split the suite", maxRecordingSize>>20)
	}

	return out.Bytes(), nil
}

var errDamagedRecording = errors.New("not a sound recording")

func readRecording(path string) (recording, error) {
	file, err := source.Open(path)
	if err != nil {
		return recording{}, fmt.Errorf("%w; `unhook record` makes a recording", err)
	}
	defer func() { _ = file.Close() }()

	data, err := io.ReadAll(io.LimitReader(file, maxRecordingSize))
	if err != nil {
		return recording{}, err
	}

	return decodeRecording(path, data)
}

func decodeRecording(path string, data []byte) (recording, error) {
	damaged := func(reason error) (recording, error) {
		at := Position{File: path}
		if syntax, ok := errors.AsType[*json.SyntaxError](reason); ok {
			at.Line = 1 + bytes.Count(data[:syntax.Offset], []byte("\n"))
		}
		return recording{}, at.errorf("%w: %w; restore it, or record again", errDamagedRecording, reason)
	}

	// The version is read first, since another may have any shape.
	var head struct{ Version json.RawMessage }
	if err := json.Unmarshal(data, &head); err != nil {
		return damaged(err)
	}
	if head.Version == nil {
		return damaged(errors.New("it states no version"))
	}
	version, err := strconv.Atoi(string(head.Version))
	if err != nil {
		return damaged(errors.New("its version is no number"))
	}
	if version < 1 || version > recordingVersion {
		return recording{}, Position{File: path}.errorf(
			"this recording has format version %d, and this unhook reads 1 to %d; upgrade unhook",
			version, recordingVersion)
	}

	var file recording
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&file); err != nil {
		return damaged(err)
	}
	if err := file.check(); err != nil {
		return damaged(err)
	}

	return file, nil
}

// check refuses answers that could not be replayed faithfully.
func (r recording) check() error {
	first := map[string]recordedCase{}
	for _, c := range r.Cases {
		if !c.Outcome.Answered() {
			return fmt.Errorf("%q is neither accepted nor rejected", c.Name)
		}

		other, twice := first[c.Request]
		if !twice {
			first[c.Request] = c
		} else if !sameAnswer(c.Outcome, other.Outcome) {
			return fmt.Errorf("%q and %q make the same request, and have different answers", other.Name, c.Name)
		}
	}

	return nil
}

func sameAnswer(a, b Outcome) bool {
	return a.Verdict == b.Verdict && len(a.Warnings) == len(b.Warnings) &&
		bytes.Equal(jsonval.Canonical(a.Stored), jsonval.Canonical(b.Stored))
}
