package samples

import (
	"path"
	"regexp"
	"strings"
)

var (
	markdownFence = regexp.MustCompile("^\\s*(```+|~~~+)[^`]*$")
	asciiDocFence = regexp.MustCompile(`^(----+)\s*$`)

	// fences has, by a page's extension, the line that opens a code block. Its group closes the block.
	fences = map[string]*regexp.Regexp{
		".md": markdownFence, ".mdx": markdownFence, ".markdown": markdownFence, ".adoc": asciiDocFence,
	}

	// hereDocument matches such a line as: cat <<EOF | kubectl apply -f -
	hereDocument = regexp.MustCompile(`<<-? *['"]?([A-Z]+)\b`)
)

func isPage(name string) bool { return fences[path.Ext(name)] != nil }

// block is text that may hold objects, and the line of its file on which it starts.
type block struct {
	line int
	text []byte
}

// codeBlocks returns those of a page. Of a shell's block, it returns the here-documents.
func codeBlocks(page, extension string) []block {
	var blocks []block
	for _, code := range enclosed(block{line: 1, text: []byte(page)}, fences[extension]) {
		if documents := enclosed(code, hereDocument); documents != nil && !startsAsYAML.Match(code.text) {
			blocks = append(blocks, documents...)
		} else {
			blocks = append(blocks, code)
		}
	}
	return blocks
}

// startsAsYAML tells an object that holds a script from a script that holds an object.
var startsAsYAML = regexp.MustCompile(`^(\s*(#.*|---)\s*\n)*\s*(apiVersion|kind):`)

// enclosed returns what lies between each line that opens a block, and the next that is the opener's group.
// The lines lose the opener's indentation, as in a list of steps.
func enclosed(outer block, opener *regexp.Regexp) []block {
	var blocks []block
	var current block
	var closer, indentation string

	next := outer.line
	for line := range strings.Lines(string(outer.text)) {
		next++

		switch {
		case closer == "":
			if match := opener.FindStringSubmatch(line); match != nil {
				current, closer = block{line: next}, match[1]
				indentation = line[:len(line)-len(strings.TrimLeft(line, " \t"))]
			}
		case strings.TrimSpace(line) == closer:
			blocks, closer = append(blocks, current), ""
		default:
			current.text = append(current.text, strings.TrimPrefix(line, indentation)...)
		}
	}
	return blocks
}
