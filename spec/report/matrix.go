package report

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/unhook/unhook/internal/safetext"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/matrix"
)

// WriteMatrix renders a suite's runs on several versions of Kubernetes.
func WriteMatrix(w io.Writer, format Format, table *matrix.Table, options Options) error {
	m := matrixView{table: table, view: view{verbose: options.Verbose}}
	var content string
	switch format {
	case JSON:
		return m.writeJSON(w)
	case JUnit:
		return m.writeJUnit(w)
	case Text:
		m.view.color = options.Color
		content = m.text()
	case Markdown:
		content = m.markdown()
	case GitHub:
		content = m.annotations(options.Folder) + m.closing()
	default:
		return Write(w, format, &spec.Report{}, options) // which refuses it
	}
	_, err := io.WriteString(w, content)
	return err
}

type matrixView struct {
	table *matrix.Table
	view  view
}

// on returns what a reader needs of one run: why targets did not start, what
// fails, and none of the cases that only show again that rules were dropped.
func (m matrixView) on(index int) view {
	report := *m.table.Runs[index].Report
	report.Findings = slices.DeleteFunc(slices.Clone(report.Findings), func(f spec.Finding) bool { return f.Status.Holds() && !m.view.verbose })
	var others []string
	for _, target := range m.table.Targets {
		switch cell := target.Cells[index]; cell.State {
		case matrix.Refused, matrix.NotServed:
			report.Findings = append(report.Findings, spec.Finding{Kind: spec.FindingKind(cell.State), Target: target.Name, Status: spec.StatusPass, Message: cell.Reason})
		case matrix.Dropped:
		default:
			others = append(others, target.Name)
		}
	}
	report.Cases = slices.DeleteFunc(slices.Clone(report.Cases), func(result spec.Result) bool {
		return !m.view.verbose && !slices.ContainsFunc(others, func(name string) bool { return !statusOn(result, name).Holds() })
	})
	v := m.view
	v.report = &report
	return v
}

// blocks returns the cases and findings of one run.
func (m matrixView) blocks(index int) (blocks []string) {
	v := m.on(index)
	for _, e := range v.entries() {
		blocks = append(blocks, v.entry(e))
	}
	if findings := v.findings(); findings != "" {
		blocks = append(blocks, findings)
	}
	return blocks
}

func (m matrixView) text() string {
	var blocks []string
	for i, run := range m.table.Runs {
		if details := m.blocks(i); details != nil {
			blocks = append(append(blocks, m.view.paint(inBold, "Kubernetes "+safetext.Line(run.Kubernetes))+"\n"), details...)
		}
	}
	return joinPresent("\n", append(blocks, m.closing())...)
}

var inkForState = map[matrix.State]ink{matrix.Holds: inGreen, matrix.Differs: inRed, matrix.Dropped: inRed, matrix.Errored: inRed}

func (m matrixView) grid() [][]tableCell {
	rows := [][]tableCell{{{"kubernetes", inBold}}}
	for _, run := range m.table.Runs {
		rows = append(rows, cellsOf(run.Kubernetes))
	}
	for _, target := range m.table.Targets {
		rows[0] = append(rows[0], tableCell{target.Name, inBold})
		for i, cell := range target.Cells {
			rows[i+1] = append(rows[i+1], tableCell{string(cell.State), inkForState[cell.State]})
		}
	}
	return rows
}

// conclusions says from which version each target serves. The baseline is
// named only if it is alone, or itself fails.
func (m matrixView) conclusions() (findings []spec.Finding) {
	for i, target := range m.table.Targets {
		finding := spec.Finding{Kind: "oldest version", Target: target.Name, Status: spec.StatusPass}
		does, doesNot := "can replace "+m.table.Targets[0].Name, "cannot replace "+m.table.Targets[0].Name
		if i == 0 {
			does, doesNot = "holds", "does not hold"
		}
		switch {
		case target.Since == "":
			finding.Status = spec.StatusFail
			finding.Message = fmt.Sprintf("%s %s on %s, the newest version tried.", target.Name, doesNot, target.Cells[len(target.Cells)-1].Kubernetes)
		case i == 0 && len(m.table.Targets) > 1:
			continue
		default:
			finding.Message = fmt.Sprintf("%s %s from Kubernetes %s.", target.Name, does, target.Since)
			oldest := m.table.Runs[slices.IndexFunc(m.table.Runs, func(run matrix.Run) bool { return run.Kubernetes == target.Since })]
			if gates := oldest.Report.Targets[i].FeatureGates; len(gates) > 0 {
				finding.Message += " There it needs --feature-gates=" + strings.Join(gates, ",") + "."
			}
		}
		findings = append(findings, finding)
	}
	return findings
}

func (m matrixView) conclusion() (word, counts string) {
	cases := 0
	for _, run := range m.table.Runs {
		cases = max(cases, len(run.Report.Cases))
	}
	if word = "PASS"; !m.table.Status().Holds() {
		word = strings.ToUpper(string(m.table.Status()))
	}
	return word, counted(cases, "case") + " on " + counted(len(m.table.Runs), "version")
}

func (m matrixView) closing() string {
	var sentences strings.Builder
	for _, finding := range m.conclusions() {
		sentences.WriteString(safetext.Line(finding.Message) + "\n")
	}
	word, counts := m.conclusion()
	return joinPresent("\n", m.view.aligned("", m.grid()), sentences.String(), m.view.paint(inkFor[m.table.Status()], word)+"  "+counts+"\n")
}

func (m matrixView) markdown() string {
	var sentences strings.Builder
	for _, finding := range m.conclusions() {
		sentences.WriteString("- " + markdownText.Replace(safetext.Line(finding.Message)) + "\n")
	}
	word, counts := m.conclusion()
	sections := []string{fmt.Sprintf("## unhook: %s\n\n%s\n", word, counts), markdownTable(m.grid()), sentences.String()}
	room := (maxMarkdownBytes - len(strings.Join(sections, "\n"))) / len(m.table.Runs)
	for i, run := range m.table.Runs {
		sections = append(sections, markdownSection("Kubernetes "+markdownText.Replace(safetext.Line(run.Kubernetes)), preformatted(m.blocks(i), room)))
	}
	return joinPresent("\n", sections...)
}

func (m matrixView) annotations(folder string) string {
	out := view{report: &spec.Report{Findings: m.conclusions()}}.annotations(folder)
	for i, run := range m.table.Runs {
		v := m.on(i)
		for j := range v.report.Findings {
			v.report.Findings[j].Message = "on " + run.Kubernetes + ": " + v.report.Findings[j].Message
		}
		for j := range v.report.Cases {
			v.report.Cases[j].Name += " (on " + run.Kubernetes + ")"
		}
		out += v.annotations(folder)
	}
	return out
}

func (m matrixView) writeJUnit(w io.Writer) error {
	var suites []junitSuite
	for _, run := range m.table.Runs {
		for _, suite := range (view{report: run.Report, verbose: m.view.verbose}).junitSuites() {
			suite.Name = safetext.Line(run.Kubernetes) + "/" + suite.Name
			for i := range suite.Cases {
				suite.Cases[i].Class = suite.Name
			}
			suites = append(suites, suite)
		}
	}
	summary := junitSuite{junitCounts: junitCounts{Name: "versions"}, Output: m.closing()}
	for _, finding := range m.conclusions() {
		summary.add(finding.Target, spec.Position{}, finding.Status, junitProblem{short(finding.Message), safetext.Line(finding.Message)})
	}
	return encodeJUnit(w, append(suites, summary))
}

// jsonMatrix has the cases and findings of every run in one list each, as a single run's report has.
type (
	jsonMatrix struct {
		Status   spec.Status         `json:"status"`
		Suite    string              `json:"suite,omitempty"`
		Matrix   []matrix.Target     `json:"matrix"`
		Runs     []jsonMatrixRun     `json:"runs"`
		Cases    []jsonMatrixCase    `json:"cases"`
		Findings []jsonMatrixFinding `json:"findings"`
	}
	jsonMatrixRun struct {
		Kubernetes string        `json:"kubernetes"`
		Status     spec.Status   `json:"status"`
		Targets    []jsonTarget  `json:"targets"`
		Gaps       []spec.GapUse `json:"gaps"`
	}
	jsonMatrixCase struct {
		Kubernetes string `json:"kubernetes"`
		jsonResult
	}
	jsonMatrixFinding struct {
		Kubernetes string `json:"kubernetes"`
		spec.Finding
	}
)

func (m matrixView) writeJSON(w io.Writer) error {
	out := jsonMatrix{Status: m.table.Status(), Matrix: m.table.Targets, Cases: []jsonMatrixCase{}, Findings: []jsonMatrixFinding{}}
	for _, run := range m.table.Runs {
		report := newJSONReport(run.Report)
		out.Suite, out.Runs = report.Suite, append(out.Runs, jsonMatrixRun{run.Kubernetes, report.Status, report.Targets, report.Gaps})
		for _, result := range report.Cases {
			out.Cases = append(out.Cases, jsonMatrixCase{run.Kubernetes, result})
		}
		for _, finding := range report.Findings {
			out.Findings = append(out.Findings, jsonMatrixFinding{run.Kubernetes, finding})
		}
	}
	return encodeJSON(w, out)
}
