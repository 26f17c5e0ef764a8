package source

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"regexp"
)

// batchSize is how much of a document is gathered before the items of its list
// are parsed apart. A shorter document is parsed whole, as any other file is.
const batchSize = 1 << 20

// stream cuts its input into documents, and long lists into batches of items.
// It finds only their edges: what they mean is left to package source.
type stream struct {
	file  string
	input *bufio.Reader
	// line is that of the next byte.
	line  int
	batch int
	// yield is given each object or mistake, and says whether to go on.
	yield   func(Node, error) bool
	stopped bool
}

// Stream calls yield for each object in r, and each mistake, until yield returns
// false. It goes on after a mistake wherever the next object can still be found.
func Stream(file string, r io.Reader, yield func(Node, error) bool) { read(file, r, batchSize, yield) }

func read(file string, r io.Reader, batch int, yield func(Node, error) bool) {
	s := &stream{file: file, input: bufio.NewReaderSize(Text(r), 64<<10), line: 1, batch: batch, yield: yield}
	for !s.stopped {
		d := &document{stream: s, first: s.line, itemsAt: -1}
		scan := d.scanYAML
		if s.atJSON() {
			scan = d.scanJSON
		}
		err := scan()
		if err != nil && !errors.Is(err, io.EOF) {
			s.emit(Node{}, Position{File: file, Line: s.line}.Errorf("%w", err))
			return
		}
		if d.finish(); err != nil {
			return
		}
	}
}

var jsonStart = regexp.MustCompile(`^\s*(\[\s*)?\{\s*"[^"\n]*"\s*:`)

func (s *stream) atJSON() bool {
	ahead, _ := s.input.Peek(512) // the next read meets the same error
	return jsonStart.Match(ahead)
}

func (s *stream) emit(object Node, err error) {
	s.stopped = s.stopped || !s.yield(object, err)
}

var errTooLarge = errors.New("no object ends within 64 MiB of here; give YAML or JSON as kubectl prints it")

// document is the text of one document, less the items that were already parsed.
type document struct {
	*stream
	text  []byte
	first int
	// itemsAt is where the waiting items start in text, and itemsLine their line.
	itemsAt, itemsLine int
	// cutLines were taken out after line cutAfter of text.
	cutAfter, cutLines int
	cut                bool
}

func (d *document) beginItems() { d.itemsAt, d.itemsLine = len(d.text), d.line }

// cutItems parses the waiting items, once the document is long. opening and
// closing make a list of them.
func (d *document) cutItems(opening, closing string, last bool) {
	if len(d.text) < d.batch && (!last || !d.cut) {
		return
	}
	items := d.text[d.itemsAt:]
	start := d.itemsLine
	d.objects(d.parse(append(append([]byte(opening), items...), closing...), func(line int) int { return line + start - 1 }))
	d.text = d.text[:d.itemsAt]
	d.cut, d.cutAfter = true, bytes.Count(d.text, []byte("\n"))
	d.cutLines += bytes.Count(items, []byte("\n"))
	d.itemsLine = d.line
}

// finish parses what is left: a whole document, or the wrapping of a long list.
func (d *document) finish() {
	documents := d.parse(d.text, func(line int) int {
		if line > d.cutAfter+1 {
			line += d.cutLines
		}
		return line + d.first - 1
	})
	if d.cut && len(documents) == 1 && !documents[0].IsList() && !isList(documents[0]) {
		d.emit(Node{}, documents[0].Errorf(cutShort))
		return
	}
	d.objects(documents)
}

func (d *document) scanYAML() error {
	indent := -1 // of the dash of each item
	for started, inItems := false, false; !d.stopped; {
		ahead, err := d.input.Peek(4)
		if len(ahead) == 0 || (started && isMarker(ahead, "---")) {
			if indent >= 0 {
				d.cutItems("", "", true)
			}
			if len(ahead) > 0 {
				return nil
			}
			return err
		}
		if !started && d.atJSON() {
			return d.scanJSON()
		}
		line, err := d.readLine()
		if err != nil {
			return err
		}
		content := bytes.TrimLeft(line, " ")
		depth := len(line) - len(content)
		switch rest := bytes.TrimSpace(content); {
		case len(rest) == 0 || rest[0] == '#':
		case !started && (line[0] == '%' || string(rest) == "---"):
		case isMarker(content, "-") && indent < 0 && (inItems || !started):
			started, indent = true, depth
			d.beginItems()
		case isMarker(content, "-") && depth == indent:
			d.cutItems("", "", false)
		case depth == 0 && indent >= 0:
			d.cutItems("", "", true)
			indent, inItems = -1, false
		default:
			started, inItems = true, indent < 0 && d.itemsAt < 0 && itemsKey.Match(line)
		}
		d.text = append(d.text, line...)
		if d.line++; len(d.text) > MaxFileSize {
			return errTooLarge
		}
	}
	return nil
}

var itemsKey = regexp.MustCompile(`^(items|"items"|'items') *:\s*(#.*\s*)?$`)

// isMarker reports whether text starts with marker, standing alone.
func isMarker(text []byte, marker string) bool {
	rest, found := bytes.CutPrefix(text, []byte(marker))
	return found && (len(rest) == 0 || isSpace(rest[0]))
}

func isSpace(b byte) bool { return b == ' ' || b == '\n' || b == '\r' || b == '\t' }

// readLine returns a line that is valid until the next read.
func (s *stream) readLine() ([]byte, error) {
	var long []byte
	for {
		part, err := s.input.ReadSlice('\n')
		if errors.Is(err, io.EOF) {
			err = nil // the caller meets it again
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			if long != nil {
				part = append(long, part...)
			}
			return part, err
		}
		if long = append(long, part...); len(long) > MaxFileSize {
			return nil, errTooLarge
		}
	}
}

// scanJSON reads one value. It cannot go by lines, since a whole export may be one.
func (d *document) scanJSON() error {
	depth, itemsDepth := 0, -1
	for quoted, escaped := false, false; !d.stopped; {
		b, err := d.input.ReadByte()
		if errors.Is(err, io.EOF) {
			return errors.New("the JSON ends in the middle of a value; it was cut short, so export it again")
		} else if err != nil {
			return err
		}
		opensItems := false
		switch {
		case escaped:
			escaped = false
		case quoted:
			escaped, quoted = b == '\\', b != '"'
		case b == '"':
			quoted = true
		case b == '{' || b == '[':
			opensItems = b == '[' && d.itemsAt < 0 && (depth == 0 || (depth == 1 && endsInItemsKey(d.text)))
			depth++
		case b == '}' || b == ']':
			if depth == itemsDepth {
				d.cutItems("[", "]", true)
				itemsDepth = -1
			}
			if depth--; depth == 0 {
				d.text = append(d.text, b)
				return nil
			}
		case b == ',' && depth == itemsDepth && len(d.text) >= d.batch:
			d.cutItems("[", "]", false)
			continue
		}
		if d.text = append(d.text, b); b == '\n' {
			d.line++
		}
		if opensItems {
			itemsDepth = depth
			d.beginItems()
		}
		if len(d.text) > MaxFileSize {
			return errTooLarge
		}
	}
	return nil
}

func endsInItemsKey(text []byte) bool {
	key, found := bytes.CutSuffix(bytes.TrimSpace(text), []byte(":"))
	return found && bytes.HasSuffix(bytes.TrimSpace(key), []byte(`"items"`))
}
