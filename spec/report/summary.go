package report

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/unhook/unhook/spec"
)

// tableCell is unescaped text, and its colour in a terminal.
type tableCell struct {
	text string
	ink  ink
}

func cellsOf(texts ...string) []tableCell {
	cells := make([]tableCell, len(texts))
	for i, text := range texts {
		cells[i].text = text
	}
	return cells
}

// topic is the cases of one file.
type topic struct {
	name, file string
	results    []spec.Result
}

// topics names each file by what tells it from the others.
func (v view) topics() []topic {
	var topics []topic
	index := map[string]int{}
	for _, result := range v.report.Cases {
		if _, seen := index[result.File]; !seen {
			index[result.File] = len(topics)
			topics = append(topics, topic{file: filepath.ToSlash(result.File)})
		}
		topics[index[result.File]].results = append(topics[index[result.File]].results, result)
	}
	// Starting from the suite's folder keeps a name the same in every shard.
	shared := filepath.ToSlash(v.report.Suite)
	for i, t := range topics {
		if i == 0 && (shared == "" || filepath.IsAbs(t.file) != filepath.IsAbs(shared)) {
			shared = t.file
		}
		for shared, _ = path.Split(shared); !strings.HasPrefix(t.file, shared); {
			shared, _ = path.Split(strings.TrimSuffix(shared, "/"))
		}
	}
	for i, t := range topics {
		topics[i].name = cmp.Or(strings.TrimSuffix(strings.TrimPrefix(t.file, shared), path.Ext(t.file)), t.file, "cases")
	}
	return topics
}

// topicTable says how each topic fared on each target. Like the other tables,
// it starts with its heading, and is nil if it has no rows.
func (v view) topicTable() [][]tableCell {
	topics := v.topics()
	if len(topics) == 0 {
		return nil
	}
	if len(topics) > 1 {
		topics = append(topics, topic{name: "total", results: v.report.Cases})
	}
	rows := [][]tableCell{cellsOf("topic", "cases", "schema only")}
	for _, target := range v.report.Targets {
		rows[0] = append(rows[0], tableCell{text: target.Name})
	}
	for _, t := range topics {
		row := cellsOf(t.name, strconv.Itoa(len(t.results)), strconv.Itoa(schemaOnly(t.results)))
		for _, target := range v.report.Targets {
			row = append(row, standing(t.results, target.Name))
		}
		rows = append(rows, row)
	}
	return rows
}

func standing(results []spec.Result, target string) tableCell {
	counts := map[spec.Status]int{}
	for _, result := range results {
		counts[statusOn(result, target)]++
	}
	var cell tableCell
	for _, status := range []spec.Status{spec.StatusError, spec.StatusFail, spec.StatusGap} {
		if counts[status] > 0 {
			cell = tableCell{joinPresent(", ", cell.text, fmt.Sprintf("%d %s", counts[status], status)), cmp.Or(cell.ink, inkFor[status])}
		}
	}
	return cmp.Or(cell, tableCell{"ok", inGreen})
}

func schemaOnly(results []spec.Result) (count int) {
	for _, result := range results {
		if result.SchemaOnly {
			count++
		}
	}
	return count
}

func (v view) gapTable() [][]tableCell {
	var rows [][]tableCell
	for _, gap := range v.report.Gaps {
		if gap.Matched > 0 {
			reason := strings.Join(strings.Fields(gap.Reason), " ")
			rows = append(rows, cellsOf(gap.String(), gap.Target, string(gap.Kind), strconv.Itoa(gap.Matched), reason))
		}
	}
	return headed(rows, "gap", "target", "kind", "cases", "reason")
}

// callTable has a row for each webhook or policy and resource.
func (v view) callTable() [][]tableCell {
	var rows [][]tableCell
	for _, target := range v.report.Targets {
		index := map[spec.CallCount]int{}
		for _, call := range target.Calls {
			key := spec.CallCount{Kind: call.Kind, Name: call.Name, Scope: call.Scope}
			key.Operation = ""
			if _, seen := index[key]; !seen {
				index[key] = len(rows)
				rows = append(rows, cellsOf(target.Name, string(call.Kind)+" "+call.Name, strings.TrimSpace(key.String()), ""))
			}
			calls := fmt.Sprintf("%s %d", call.Operation, call.Calls)
			if call.Kind == spec.MutatingWebhook && call.Calls > 0 {
				calls += fmt.Sprintf(" (%d changed)", call.Changed)
			}
			cell := &rows[index[key]][3]
			if cell.text = joinPresent(", ", cell.text, calls); call.Calls == 0 {
				cell.ink = inYellow
			}
		}
	}
	return headed(rows, "target", "webhook or policy", "resource", "calls")
}

func (v view) skippedTable() [][]tableCell {
	var rows [][]tableCell
	for _, target := range v.report.Targets {
		for _, manifest := range target.Skipped {
			if v.verbose {
				rows = append(rows, cellsOf(target.Name, manifest))
			}
		}
	}
	return headed(rows, "target", "passed over")
}

func headed(rows [][]tableCell, heading ...string) [][]tableCell {
	if len(rows) == 0 {
		return nil
	}
	return append([][]tableCell{cellsOf(heading...)}, rows...)
}

// conclusion returns the run's result in a word, and the counts behind it.
func (v view) conclusion() (word, counts string) {
	byStatus := map[spec.Status]int{}
	for _, result := range v.report.Cases {
		byStatus[result.Status]++
	}
	var parts, engines []string
	for _, status := range []spec.Status{spec.StatusPass, spec.StatusGap, spec.StatusFail, spec.StatusError} {
		if byStatus[status] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", byStatus[status], status))
		}
	}
	counts = joinPresent(": ", counted(len(v.report.Cases), "case"), strings.Join(parts, ", "))
	if n := schemaOnly(v.report.Cases); n > 0 {
		counts += fmt.Sprintf("; only the schema decided %d", n)
	}
	if failing := slices.DeleteFunc(slices.Clone(v.report.Findings), func(f spec.Finding) bool { return f.Status.Holds() }); len(failing) > 0 {
		counts += "; " + counted(len(failing), "finding") + " to mend"
	}
	for _, target := range v.report.Targets {
		if engine := joinPresent(" ", target.Engine, target.Kubernetes); engine != "" && !slices.Contains(engines, engine) {
			engines = append(engines, engine)
		}
	}
	if engines != nil {
		counts += " (" + strings.Join(engines, ", ") + ")"
	}
	if status := v.report.Status(); !status.Holds() {
		return strings.ToUpper(string(status)), counts
	}
	return "PASS", counts
}
