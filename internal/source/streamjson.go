package source

import (
	"encoding/json"
	"errors"
	"io"
)

// scanLongJSON returns the end of the JSON value that starts at an offset, and does not end within a batch.
func (s *stream) scanLongJSON(start int) (int, error) {
	list := jsonList{stream: s, start: start, decoder: json.NewDecoder(s.input.from(start))}
	list.decoder.UseNumber()

	err := list.scanValue(true)
	if _, isSyntax := errors.AsType[*json.SyntaxError](err); isSyntax {
		return 0, invalidJSON(Position{s.file, s.input.lineAt(list.mistakeOffset())}, err)
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return 0, Position{s.file, s.input.lastLine()}.Errorf(
			"the JSON ends in the middle of a value; it was cut short, so export it again")
	}

	return list.offset(), err
}

// jsonList follows a value that may be a list or hold one under items, to cut batches between its items.
type jsonList struct {
	stream  *stream
	decoder *json.Decoder
	// start is the offset in the input at which the decoder started.
	start int
}

func (l *jsonList) offset() int { return l.start + int(l.decoder.InputOffset()) }

// mistakeOffset reads the value at which the decoder stopped again,
// since the offset in the decoder's own error leaves out the tokens.
func (l *jsonList) mistakeOffset() int {
	length, err := measureJSON(l.stream.input.from(l.offset()))
	if err == nil {
		return l.offset() // the mistake is before the value, as when a comma is missing
	}
	return l.offset() + length
}

// scanValue reads the whole document, or else the value of its key items.
func (l *jsonList) scanValue(isDocument bool) error {
	token, err := l.decoder.Token()
	switch token {
	case json.Delim('['):
		err = l.scanItems()
	case json.Delim('{'):
		err = l.scanMembers(isDocument)
	default:
		return err
	}
	if err != nil || l.stream.stopped {
		return err
	}

	_, err = l.decoder.Token() // the closing bracket
	return err
}

func (l *jsonList) scanMembers(isDocument bool) error {
	for !l.stream.stopped && l.decoder.More() {
		key, err := l.decoder.Token()
		if err != nil {
			return err
		}

		// A second key items stays in the tail, where the parser reports it.
		if key == "items" && isDocument && l.stream.head == nil {
			err = l.scanValue(false)
		} else {
			err = l.decoder.Decode(new(json.RawMessage))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (l *jsonList) scanItems() error {
	var item json.RawMessage
	start, waiting := 0, false // the offset of the first item that is not yet parsed, if there is one

	for !l.stream.stopped && l.decoder.More() {
		if err := l.decoder.Decode(&item); err != nil {
			return err
		}

		end := l.offset()
		if !waiting {
			start, waiting = end-len(item), true
		}
		if l.stream.isBatchDue(end, !l.decoder.More()) {
			items := l.stream.cutBatch(start, end)
			l.stream.emitObjects(l.stream.parseJSONItems(items))
			waiting = false
		}
	}
	return nil
}
