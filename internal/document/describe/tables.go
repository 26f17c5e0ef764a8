package describe

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/unhook/unhook/internal/document"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/wording"
	"github.com/unhook/unhook/spec"
)

// topicNames names each file by what tells it from the others: beside
// corpus/unhook.yaml, the file corpus/kiln/heat.yaml is the topic kiln/heat.
func topicNames(suite string, files []string) map[string]string {
	if len(files) == 0 {
		return nil
	}

	// Starting from the suite's folder keeps a name the same in every shard.
	start := suite
	if suite == "" || filepath.IsAbs(suite) != filepath.IsAbs(files[0]) {
		start = files[0]
	}

	shared, _ := path.Split(filepath.ToSlash(start))
	for _, file := range files {
		for !strings.HasPrefix(filepath.ToSlash(file), shared) {
			shared, _ = path.Split(strings.TrimSuffix(shared, "/"))
		}
	}

	names := map[string]string{}
	for _, file := range files {
		slashed := filepath.ToSlash(file)
		name := strings.TrimSuffix(strings.TrimPrefix(slashed, shared), path.Ext(slashed))
		names[file] = cmp.Or(name, slashed, "cases")
	}
	return names
}

// topicCount counts the cases of one topic, or of all.
type topicCount struct {
	cases, schemaOnly int
	byTarget          map[string]tally
	// first holds, for each target, the first case that has each status on it.
	first map[targetStatus]document.Link
}

type targetStatus struct {
	target string
	status spec.Status
}

func newTopicCount() *topicCount {
	return &topicCount{byTarget: map[string]tally{}, first: map[targetStatus]document.Link{}}
}

func (t *topicCount) add(c Case) {
	t.cases++
	if c.schemaOnly {
		t.schemaOnly++
	}

	for target, status := range c.statusOn {
		if t.byTarget[target] == nil {
			t.byTarget[target] = tally{}
		}
		if t.byTarget[target][status] == 0 {
			t.first[targetStatus{target, status}] = c.link()
		}
		t.byTarget[target][status]++
	}
}

// topicTable says how the cases of each file fared on each target.
func (r Run) topicTable(files []string, topics map[string]string, cases []Case) document.Table {
	total := newTopicCount()
	byFile := map[string]*topicCount{}
	for _, file := range files {
		byFile[file] = newTopicCount()
	}
	for _, c := range cases {
		byFile[c.Position.File].add(c)
		total.add(c)
	}

	targets := lists.Map(r.Targets, func(target spec.TargetReport) string { return target.Name })
	table := document.Table{Header: append([]string{"topic", "cases", "schema only"}, targets...)}
	for _, file := range files {
		table.Rows = append(table.Rows, byFile[file].row(topics[file], targets))
	}
	if len(files) > 1 {
		table.Rows = append(table.Rows, total.row("total", targets))
	}

	return table
}

// CountTable says how each group of cases fared on each target. groups names the group of each case.
func (r Run) CountTable(groupHeader, countHeader string, groups []string, cases []Case) document.Table {
	counts := map[string]*topicCount{}
	for i, c := range cases {
		if counts[groups[i]] == nil {
			counts[groups[i]] = newTopicCount()
		}
		counts[groups[i]].add(c)
	}

	targets := lists.Map(r.Targets, func(target spec.TargetReport) string { return target.Name })
	table := document.Table{Header: append([]string{groupHeader, countHeader}, targets...)}
	for _, group := range lists.Distinct(groups) {
		row := document.Cells(group, strconv.Itoa(counts[group].cases))
		table.Rows = append(table.Rows, append(row, lists.Map(targets, counts[group].cell)...))
	}
	return table
}

func (t *topicCount) row(topic string, targets []string) []document.Cell {
	row := document.Cells(topic, strconv.Itoa(t.cases), strconv.Itoa(t.schemaOnly))
	return append(row, lists.Map(targets, t.cell)...)
}

// cell says "ok", or counts what did not pass, in the tone of the worst.
func (t *topicCount) cell(target string) document.Cell {
	worstFirst := []spec.Status{spec.StatusError, spec.StatusFail, spec.StatusGap}
	for _, status := range worstFirst {
		if first, occurs := t.first[targetStatus{target, status}]; occurs {
			text := t.byTarget[target].list(worstFirst...)
			return document.Cell{Text: text, Tone: document.ToneOf(status), Link: first}
		}
	}
	return document.Cell{Text: "ok", Tone: document.Good}
}

// gapTable lists the gaps that excused something.
func (r Run) gapTable() document.Table {
	header := []string{"gap", "target", "kind", cmp.Or(r.GapsCount, "cases"), "reason"}
	table := document.Table{Title: "Gaps", Header: header}
	for _, gap := range r.Gaps {
		if gap.Matched > 0 {
			cases, reason := strconv.Itoa(gap.Matched), oneLine(gap.Reason)
			row := document.Cells(gap.Position.String(), gap.Target, string(gap.Kind), cases, reason)
			table.Rows = append(table.Rows, row)
		}
	}
	return table
}

// callTable has a row for each webhook or policy and resource.
func (r Run) callTable() document.Table {
	table := document.Table{Title: "Calls", Header: []string{"target", "webhook or policy", "resource", "calls"}}
	for _, target := range r.Targets {
		for _, key := range lists.Distinct(lists.Map(target.Calls, rowKey)) {
			counts := lists.Filter(target.Calls, func(count spec.CallCount) bool { return rowKey(count) == key })

			row := document.Cells(target.Name, string(key.Kind)+" "+key.Name, strings.TrimSpace(key.Scope.String()))
			table.Rows = append(table.Rows, append(row, callCell(counts)))
		}
	}
	return table
}

// rowKey keeps of a count what those in one row share: all but the operation and the numbers.
func rowKey(count spec.CallCount) spec.CallCount {
	key := spec.CallCount{Kind: count.Kind, Name: count.Name, Scope: count.Scope}
	key.Operation = ""
	return key
}

// callCell returns such as "CREATE 3 (2 changed), UPDATE 0".
func callCell(counts []spec.CallCount) document.Cell {
	var cell document.Cell
	for _, count := range counts {
		calls := fmt.Sprintf("%s %d", count.Operation, count.Calls)
		if count.Calls == 0 {
			cell.Tone = document.Caution
		} else if count.Kind == spec.MutatingWebhook {
			calls += fmt.Sprintf(" (%d changed)", count.Changed)
		}

		cell.Text = wording.Join(", ", cell.Text, calls)
	}
	return cell
}

// skippedTable lists the manifests that no engine has a use for. It is empty unless the run is verbose.
func (r Run) skippedTable() document.Table {
	table := document.Table{Title: "Manifests passed over", Header: []string{"target", "passed over"}}
	if !r.Verbose {
		return table
	}

	for _, target := range r.Targets {
		for _, manifest := range target.Skipped {
			table.Rows = append(table.Rows, document.Cells(target.Name, manifest))
		}
	}
	return table
}
