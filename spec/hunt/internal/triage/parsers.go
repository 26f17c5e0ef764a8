package triage

import (
	"regexp"
	"slices"
	"strings"
)

// complaints match the errors of the parsers behind Go's and Kubernetes' types. Each
// parser has several, and which it gives is a matter of the value and not of a rule.
var complaints = []*regexp.Regexp{
	regexp.MustCompile(`time: (?:invalid duration|unknown unit|missing unit)`),
	regexp.MustCompile(`parsing time "`),
	regexp.MustCompile(`quantities must match|unable to parse (?:numeric part of )?quantity`),
	regexp.MustCompile(`strconv\.\w+: parsing `),
	regexp.MustCompile(`cannot unmarshal `),
}

// complaint is a parser's error at the end of a message. It is zero if there is none.
type complaint struct {
	parser *regexp.Regexp
	// lead is what comes before it.
	lead, text string
}

func complaintIn(message string) complaint {
	i := slices.IndexFunc(complaints, func(parser *regexp.Regexp) bool { return parser.MatchString(message) })
	if i < 0 {
		return complaint{}
	}

	start := complaints[i].FindStringIndex(message)[0]
	return complaint{parser: complaints[i], lead: message[:start], text: message[start:]}
}

// beforeValue returns the parser's words up to the value that it quotes, if it quotes one.
// What follows is about parts of that value, which would tie a gap to it.
func (c complaint) beforeValue() string {
	words, _, quotes := strings.Cut(c.text, ` "`)
	if !quotes {
		return ""
	}
	return words
}

// sameParser reports whether two symptoms that have no rejection pass on one parser's errors in the same words.
func (s Symptom) sameParser(other Symptom) bool {
	a, b := s.complaint, other.complaint
	return a.parser != nil && a.parser == b.parser && a.lead == b.lead &&
		s.Fault == nil && other.Fault == nil && s.Kind == other.Kind && s.Direction == other.Direction
}

// overflows reports whether a parser refused a huge number, which is the less likely of its complaints.
func (e *Entry) overflows() bool { return hugeNumber.MatchString(e.Symptom.complaint.text) }
