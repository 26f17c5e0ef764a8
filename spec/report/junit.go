package report

import (
	"cmp"
	"encoding/xml"
	"io"

	"github.com/unhook/unhook/internal/safetext"
	"github.com/unhook/unhook/spec"
)

// No element has a time, so that equal runs give equal files.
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
		Name     string `xml:"name,attr"`
		Tests    int    `xml:"tests,attr"`
		Failures int    `xml:"failures,attr"`
		Errors   int    `xml:"errors,attr"`
	}
	junitCase struct {
		Name    string        `xml:"name,attr"`
		Class   string        `xml:"classname,attr"`
		File    string        `xml:"file,attr,omitempty"`
		Line    int           `xml:"line,attr,omitempty"`
		Failure *junitProblem `xml:"failure"`
		Error   *junitProblem `xml:"error"`
		Output  string        `xml:"system-out,omitempty"`
	}
	junitProblem struct {
		Message string `xml:"message,attr"`
		Text    string `xml:",chardata"`
	}
)

func (v view) writeJUnit(w io.Writer) error { return encodeJUnit(w, v.junitSuites()) }

// junitSuites returns a suite for each topic, and a last one for the run, in
// which each finding that fails is a test.
func (v view) junitSuites() []junitSuite {
	var suites []junitSuite
	for _, t := range v.topics() {
		suite := junitSuite{junitCounts: junitCounts{Name: safetext.Line(t.name)}}
		for _, result := range t.results {
			var problem junitProblem
			if result.Status != spec.StatusPass {
				problem.Text = v.entry(entry{Result: result})
				if remarks := v.remarks(result); len(remarks) > 0 {
					problem.Message = short(remarks[0].what)
				}
			}
			suite.add(result.Name, result.Position, result.Status, problem)
		}
		suites = append(suites, suite)
	}
	run := junitSuite{junitCounts: junitCounts{Name: "unhook"}, Output: joinPresent("\n", v.findings(), v.closing())}
	for _, finding := range v.report.Findings {
		if !finding.Status.Holds() {
			name := joinPresent(": ", finding.String(), finding.Target, string(finding.Kind))
			run.add(name, finding.Position, finding.Status, junitProblem{short(finding.Message), v.finding(finding)})
		}
	}
	return append(suites, run)
}

func (s *junitSuite) add(name string, at spec.Position, status spec.Status, problem junitProblem) {
	test := junitCase{Name: safetext.Line(cmp.Or(name, at.String(), "case")), Class: s.Name, File: safetext.Line(at.File), Line: at.Line}
	switch status {
	case spec.StatusPass, spec.StatusGap:
		test.Output = problem.Text
	case spec.StatusFail:
		test.Failure = &problem
		s.Failures++
	default:
		test.Error = &problem
		s.Errors++
	}
	s.Tests++
	s.Cases = append(s.Cases, test)
}

func encodeJUnit(w io.Writer, suites []junitSuite) error {
	all := junitReport{junitCounts: junitCounts{Name: "unhook"}, Suites: suites}
	for _, suite := range suites {
		all.Tests += suite.Tests
		all.Failures += suite.Failures
		all.Errors += suite.Errors
	}
	encoded, err := xml.MarshalIndent(all, "", "  ")
	if err != nil {
		return err
	}
	_, err = io.WriteString(w, xml.Header+string(encoded)+"\n")
	return err
}
