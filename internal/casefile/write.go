package casefile

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/spec"
)

// Case is a request and the answer that it must get.
type Case struct {
	// Name gets a number if an earlier case has it.
	Name, Note string
	// Base is a valid object of which the request's objects are written as
	// patches. With none, they are written whole.
	Base    json.RawMessage
	Request spec.Request
	// Outcome must be an acceptance or a rejection, unless there is a Guess.
	Outcome spec.Outcome
	// Peers are the other targets' answers. The case is worded to hold on those that agree.
	Peers []Peer
	// Guess is the verdict to expect if Outcome has none.
	Guess spec.Verdict
	// MustHold leaves out the errors or the warnings if no wording of them holds on all the peers.
	MustHold bool
	// Aside is for a case that cannot hold as things are. It is written as a comment, after the others.
	Aside bool
}

// Vacant returns an error if something is at path, or a suite would not read cases
// from there, so that a command can refuse before it works.
func Vacant(path string) error {
	name := filepath.Base(path)
	isYAML := strings.HasSuffix(name, ".yaml") || strings.HasSuffix(name, ".yml")
	isSkipped := strings.HasPrefix(name, "_") || strings.HasPrefix(name, ".")
	if !isYAML || isSkipped {
		return fmt.Errorf(
			"%s would not be read as YAML cases; end its name in .yaml, and start it with neither _ nor a dot", path)
	}

	_, err := os.Lstat(path)
	switch {
	case err == nil:
		return alreadyExists(path)
	case errors.Is(err, fs.ErrNotExist):
		return nil
	}
	return fmt.Errorf("%s cannot be written: %w", path, err)
}

func alreadyExists(path string) error {
	return fmt.Errorf("%s exists, and is never overwritten; name a new file", path)
}

// Write saves the cases in a new file, and makes missing folders. It never overwrites.
func Write(path string, cases []Case) error {
	data, err := Marshal(cases)
	if err != nil {
		return err
	}

	notWritten := func(err error) error { return fmt.Errorf("%s was not written: %w", path, err) }
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return notWritten(err)
	}

	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if errors.Is(err, fs.ErrExist) {
		return alreadyExists(path)
	}
	if err != nil {
		return notWritten(err)
	}

	_, writeErr := file.Write(data)
	if err := errors.Join(writeErr, file.Close()); err != nil {
		return errors.Join(notWritten(err), os.Remove(path))
	}
	return nil
}

// Marshal returns a case file with one document for each base, in the order of their first use.
func Marshal(cases []Case) ([]byte, error) {
	if len(cases) == 0 {
		return nil, errors.New("there are no cases to write")
	}

	data, err := marshal(lists.Filter(cases, func(c Case) bool { return !c.Aside }))
	if err != nil {
		return nil, err
	}
	aside, err := marshal(lists.Filter(cases, func(c Case) bool { return c.Aside }))
	if err != nil || aside == nil {
		return data, err
	}

	if data != nil {
		data = append(data, "\n"...)
	}
	data = append(data, "# These cases cannot hold yet, as their notes say. Once that is mended, take them in.\n"...)
	for line := range strings.Lines("---\n" + string(aside)) {
		data = append(data, "# "+line...)
	}
	return data, nil
}

func marshal(cases []Case) ([]byte, error) {
	if len(cases) == 0 {
		return nil, nil
	}

	var documents []*yaml.Node
	listByBase := map[string]*yaml.Node{}
	names := map[string]bool{}

	for _, c := range cases {
		if !c.Outcome.Answered() && c.Guess == "" {
			return nil, fmt.Errorf("%s has no answer to write: %s", c.Name, c.Outcome.Message)
		}
		c.Name = unusedName(c.Name, names)
		names[c.Name] = true

		base := string(jsonval.Canonical(c.Base))
		list := listByBase[base]
		if list == nil {
			list = &yaml.Node{Kind: yaml.SequenceNode}
			listByBase[base] = list
			documents = append(documents, documentNode(c.Base, list))
		}
		list.Content = append(list.Content, c.node())
	}

	return encode(documents...)
}

func unusedName(name string, used map[string]bool) string {
	numbered := name
	for n := 2; used[numbered]; n++ {
		numbered = fmt.Sprintf("%s (%d)", name, n)
	}
	return numbered
}

func documentNode(base json.RawMessage, cases *yaml.Node) *yaml.Node {
	document := &yaml.Node{Kind: yaml.MappingNode}
	if base != nil {
		put(document, "base", jsonval.Object(base))
	}
	putNode(document, "cases", cases)
	return document
}

func (c Case) node() *yaml.Node {
	written := &yaml.Node{Kind: yaml.MappingNode}
	put(written, "name", c.Name)
	if note := c.note(); note != "" {
		put(written, "note", note)
	}

	putRequest(written, c.Base, c.Request)

	expectation := Expectation{Verdict: c.Guess}
	if c.Outcome.Answered() {
		expectation = Answers{c.Outcome, c.Peers}.Expectation(c.Request).steady()
	}
	if c.MustHold {
		expectation = expectation.metBy(c.Peers)
	}
	for _, key := range expectationKeys {
		put(written, key, expectation.value(key))
	}

	return written
}

// note adds the errors and warnings that were taken for the baseline's in spite of their words.
// The case holds on both, so no run will tell of that guess.
func (c Case) note() string {
	note := c.Note
	for _, peer := range c.Peers {
		for _, pair := range slices.Concat(peer.WordedApart(spec.KindErrors), peer.WordedApart(spec.KindWarnings)) {
			note += fmt.Sprintf(" Check that these are one rule: `%s`, and %s's `%s`.",
				pair.Baseline, peer.Name, pair.Peer)
		}
	}
	return strings.TrimSpace(note)
}
