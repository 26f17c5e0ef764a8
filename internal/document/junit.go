package document

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"time"

	"github.com/unhook/unhook/internal/safetext"
	"github.com/unhook/unhook/internal/wording"
	"github.com/unhook/unhook/spec"
)

// Every element has a time, which JUnit's schemas require. It is 0 where none is known.
type (
	junitReport struct {
		XMLName xml.Name `xml:"testsuites"`
		junitCounts
		Suites []junitSuite `xml:"testsuite"`
	}
	junitSuite struct {
		junitCounts
		Cases  []junitCase `xml:"testcase"`
		Output string      `xml:"system-out,omitempty"`
	}
	junitCounts struct {
		Name     string  `xml:"name,attr"`
		Tests    int     `xml:"tests,attr"`
		Failures int     `xml:"failures,attr"`
		Errors   int     `xml:"errors,attr"`
		Skipped  int     `xml:"skipped,attr,omitempty"`
		Time     seconds `xml:"time,attr"`
	}
	junitCase struct {
		Name    string        `xml:"name,attr"`
		Class   string        `xml:"classname,attr"`
		Time    seconds       `xml:"time,attr"`
		File    string        `xml:"file,attr,omitempty"`
		Line    int           `xml:"line,attr,omitempty"`
		Failure *junitProblem `xml:"failure"`
		Error   *junitProblem `xml:"error"`
		Skipped *junitProblem `xml:"skipped"`
		Output  string        `xml:"system-out,omitempty"`
	}
	junitProblem struct {
		Message string `xml:"message,attr"`
		Text    string `xml:",chardata"`
	}
)

// seconds is a duration as JUnit writes it.
type seconds time.Duration

func (s seconds) MarshalText() ([]byte, error) {
	return fmt.Appendf(nil, "%.3f", time.Duration(s).Seconds()), nil
}

func writeJUnit(w io.Writer, d *Document) error {
	all := junitReport{junitCounts: junitCounts{Name: "unhook"}, Suites: junitSuites(d, "")}
	for _, suite := range all.Suites {
		all.Tests += suite.Tests
		all.Failures += suite.Failures
		all.Errors += suite.Errors
		all.Skipped += suite.Skipped
		all.Time += suite.Time
	}

	encoded, err := xml.MarshalIndent(all, "", "  ")
	if err != nil {
		return err
	}

	_, err = io.WriteString(w, xml.Header+string(encoded)+"\n")
	return err
}

// junitSuites returns the suites of each part, a suite for each topic and each list of marks,
// and a last one for the document itself. Every name starts with prefix.
func junitSuites(d *Document, prefix string) []junitSuite {
	var suites []junitSuite
	for _, part := range d.Parts {
		suites = append(suites, junitSuites(part.Document, prefix+part.Label+"/")...)
	}

	// Two files can have one topic, as a.yaml and a.yml do, and are still two suites.
	indexOfFile := map[string]int{}
	for _, entry := range d.Entries {
		if _, seen := indexOfFile[entry.Position.File]; !seen {
			indexOfFile[entry.Position.File] = len(suites)
			suites = append(suites, newJUnitSuite(prefix+entry.Topic))
		}
		suites[indexOfFile[entry.Position.File]].addEntry(entry)
	}

	for _, list := range d.Source.Lists {
		if len(list.Marks) > 0 {
			suites = append(suites, markSuite(list, prefix))
		}
	}

	return append(suites, ownSuite(d, prefix))
}

// markSuite has a test for each mark. One that is not settled is skipped, since it has not passed, and fails nothing.
func markSuite(list MarkList, prefix string) junitSuite {
	suite := newJUnitSuite(prefix + list.Name)
	for _, mark := range list.Marks {
		name := wording.Join(": ", mark.Position.String(), mark.Function, short(mark.Text))
		suite.add(wording.Join(" on ", name, mark.Only), mark.Position, spec.StatusPass, junitProblem{})

		test := &suite.Cases[len(suite.Cases)-1]
		if mark.Settled {
			test.Output = plain.mark(mark)
		} else {
			test.Skipped = &junitProblem{Message: short(mark.Label), Text: plain.mark(mark)}
			suite.Skipped++
		}
	}
	return suite
}

// ownSuite has a test for each finding that fails and for each conclusion, and all the rest as its output.
func ownSuite(d *Document, prefix string) junitSuite {
	suite := newJUnitSuite(prefix + d.Name)
	suite.Output = wording.Join("\n", plain.findings(d.Findings), plain.ending(d))

	for _, finding := range d.Findings {
		if !finding.Status.Holds() {
			name := wording.Join(": ", finding.Position.String(), finding.Target, finding.Kind)
			problem := junitProblem{Message: short(finding.Message), Text: plain.finding(finding)}
			suite.add(name, finding.Position, finding.Status, problem)
		}
	}

	for _, conclusion := range d.Conclusions {
		problem := junitProblem{Message: short(conclusion.Message), Text: safetext.Line(conclusion.Message)}
		suite.add(conclusion.Target, conclusion.Position, conclusion.Status, problem)
	}

	return suite
}

func newJUnitSuite(name string) junitSuite {
	return junitSuite{junitCounts: junitCounts{Name: safetext.Line(name)}}
}

func (s *junitSuite) addEntry(entry Entry) {
	var problem junitProblem
	if entry.Status != spec.StatusPass {
		entry.StandsFor = "" // those entries are tests of their own here
		problem = junitProblem{Message: short(entry.Reason), Text: plain.entry(entry)}
	}

	s.add(entry.Title, entry.Position, entry.Status, problem)
	s.Cases[len(s.Cases)-1].Time = seconds(entry.Time)
	s.Time += seconds(entry.Time)
}

func (s *junitSuite) add(name string, at spec.Position, status spec.Status, problem junitProblem) {
	test := junitCase{
		Name:  safetext.Line(cmp.Or(name, at.String(), "case")),
		Class: s.Name,
		File:  safetext.Line(at.File),
		Line:  at.Line,
	}

	switch {
	case status.Holds():
		test.Output = problem.Text
	case status == spec.StatusFail:
		test.Failure = &problem
		s.Failures++
	default:
		test.Error = &problem
		s.Errors++
	}

	s.Tests++
	s.Cases = append(s.Cases, test)
}
