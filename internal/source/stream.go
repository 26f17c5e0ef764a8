package source

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// batchSize is how much of a document is gathered before the items of its list
// are parsed apart. A shorter document is parsed whole, as any other file is.
const batchSize = 1 << 20

// kubectl prints a List's kind after its items, so an export that was cut short has none.
const cutShort = "these items are in no List; if this is an export, it was cut short, so export it again"

const onePage = "this is one page of a longer list; export it with kubectl get, which joins the pages, " +
	"or remove continue and remainingItemCount if you give them all"

// Stream calls yield for each Kubernetes object in r, and each mistake, until yield returns false. It goes on after
// a mistake wherever the next object can still be found. Its memory does not grow with the length of r.
//
// It cuts r into documents, and a long List into three parts, which it hands to the parser that [Parse] uses:
//
//	apiVersion: v1      the head, which waits for the tail
//	items:
//	- kind: ConfigMap   batches of items, each parsed as soon as it is full
//	- kind: ConfigMap
//	kind: List          the tail
func Stream(file string, r io.Reader, yield func(Node, error) bool) {
	streamInBatches(file, r, batchSize, yield)
}

func streamInBatches(file string, r io.Reader, batchSize int, yield func(Node, error) bool) {
	s := &stream{file: file, input: newWindow(asText(r)), batchSize: batchSize, yield: yield}

	for !s.stopped && !s.input.isDone() {
		if err := s.readDocument(); err != nil {
			s.emit(Node{}, err)
			return
		}
	}
}

type stream struct {
	file      string
	input     *window
	batchSize int
	yield     func(Node, error) bool
	stopped   bool

	// head is what came before the items of the current document. It is nil until a batch is cut out.
	head *piece
}

func (s *stream) emit(object Node, err error) {
	s.stopped = s.stopped || !s.yield(object, err)
}

// readDocument returns an error only if the next document cannot be found.
func (s *stream) readDocument() error {
	s.head = nil

	end, err := s.scanDocument()
	if _, isPlaced := errors.AsType[*Error](err); isPlaced {
		return err
	}
	if err != nil {
		return Position{s.file, s.input.line}.Errorf("%w", err)
	}
	if s.stopped {
		return nil
	}

	rest := s.input.take(end)
	if s.head == nil {
		s.emitObjects(s.parse(rest.text, rest.place))
	} else {
		s.finishList(*s.head, rest)
	}
	return nil
}

// scanDocument returns the offset at which the next document ends. On its way it cuts out batches of items.
func (s *stream) scanDocument() (int, error) {
	start := s.input.offset + measurePreamble(bufio.NewReader(s.input.from(s.input.offset)))

	length, err := measureJSON(io.LimitReader(s.input.from(start), int64(s.batchSize)))
	switch {
	case err == nil:
		return start + length, nil
	case errors.Is(err, errJSONEnds):
		return s.scanLongJSON(start)
	}

	return s.scanYAML(start)
}

// isBatchDue reports whether the items that end at an offset are to be parsed now.
// The last ones are if any were before, and otherwise stay in their document.
func (s *stream) isBatchDue(end int, isLast bool) bool {
	return end-s.input.offset >= s.batchSize || (isLast && s.head != nil)
}

// cutBatch takes the items between two offsets out of their document.
func (s *stream) cutBatch(start, end int) piece {
	before := s.input.take(start) // after the first batch, this is a comma at most
	if s.head == nil {
		s.head = &before
	}

	return s.input.take(end)
}

// finishList parses what stood around the batches, to see that they were the items of a List.
func (s *stream) finishList(head, tail piece) {
	headLines := countLineEnds(head.text) + 1
	documents := s.parse(slices.Concat(head.text, []byte("\n"), tail.text), func(line int) int {
		if line <= headLines {
			return head.place(line)
		}
		return tail.place(line - headLines)
	})

	if len(documents) == 1 && !documents[0].IsList() && !isListKind(documents[0].Get("kind").Text()) {
		s.emit(Node{}, documents[0].Errorf(cutShort))
		return
	}
	s.emitObjects(documents)
}

// parse reads a part of the input, whose lines place turns into those of the whole.
func (s *stream) parse(text []byte, place func(line int) int) []Node {
	documents, err := parseText(s.file, text)
	return s.placeParsed(documents, err, place)
}

// parseJSONItems is as parse, for items that have been read as JSON already.
func (s *stream) parseJSONItems(items piece) []Node {
	documents, err := parseChecked(s.file, slices.Concat([]byte("["), items.text, []byte("]")), nil)
	return s.placeParsed(documents, err, items.place)
}

// placeParsed gives the documents of a part the lines of the whole input, and reports its mistake.
func (s *stream) placeParsed(documents []Node, err error, place func(line int) int) []Node {
	if mistake, ok := errors.AsType[*Error](err); ok {
		mistake.Line = place(max(mistake.Line, 1))
		if _, ok := errors.AsType[missingAnchorError](err); ok {
			mistake.Err = fmt.Errorf(
				"%w; an alias cannot reach into another document, or far back in a long list", mistake.Err)
		}
	}
	if err != nil {
		s.emit(Node{}, err)
	}

	for _, document := range documents {
		renumber(document.YAML, place)
	}
	return documents
}

func renumber(node *yaml.Node, place func(line int) int) {
	node.Line = place(node.Line)
	for _, child := range node.Content {
		renumber(child, place)
	}
}

func (s *stream) emitObjects(documents []Node) {
	for _, document := range documents {
		hasKind := document.Get("kind").Exists()
		if !hasKind && isKustomizeFile(s.file) {
			continue
		}
		if !hasKind && document.Get("items").IsList() {
			s.emit(Node{}, document.Errorf(cutShort))
			document = document.Get("items")
		}

		s.reportPages(document)

		objects, err := Objects([]Node{document})
		for _, mistake := range Flatten(err) {
			s.emit(Node{}, mistake)
		}
		for _, object := range objects {
			s.emit(object, nil)
		}
	}
}

// reportPages finds the lists that say there is more, also where several were gathered in another.
func (s *stream) reportPages(document Node) {
	for _, key := range []string{"continue", "remainingItemCount"} {
		if sign := document.Get("metadata", key); !sign.IsNull() && sign.Text() != "" && sign.Text() != "0" {
			s.emit(Node{}, sign.Errorf(onePage))
			break
		}
	}

	if isListKind(document.Get("kind").Text()) {
		document = document.Get("items")
	}
	for _, item := range document.Items() {
		s.reportPages(item)
	}
}

// isKustomizeFile knows the files that lie among manifests and need no kind.
func isKustomizeFile(file string) bool {
	name := filepath.Base(file)
	return strings.HasPrefix(name, "kustomization.") || strings.HasPrefix(name, "kustomizeconfig.")
}
