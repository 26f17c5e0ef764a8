package hookmain

import (
	"go/ast"
	"regexp"
	"slices"

	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/scaffold/program/code"
)

// isDetour finds an if that sets up webhooks and returns. They stand in for the usual ones, as no-ops might.
func (t *trace) isDetour(statement ast.Stmt) bool {
	branching, ok := statement.(*ast.IfStmt)
	return ok && branching.Else == nil && t.leadsToWebhooks(branching.Body.List) &&
		slices.ContainsFunc(branching.Body.List, t.ends)
}

// webhookSwitch matches a condition that only turns the webhooks on, and so is no news.
var webhookSwitch = regexp.MustCompile(`(?i)webhook`)

// passOver takes an if's first clause, and notes that its condition is not asked.
func (t *trace) passOver(branching *ast.IfStmt) {
	if branching.Init != nil {
		t.walkStatement(branching.Init)
	}

	guardsWebhooks := slices.ContainsFunc(armsOf(branching), t.leadsToWebhooks)
	if guardsWebhooks && !webhookSwitch.MatchString(t.Text(branching.Pos(), branching.Body.Pos())) {
		t.assumed = append(t.assumed, "the webhooks at "+t.Where(branching.Pos())+" are served, whatever the condition")
	}
}

// needsItsControlFlow finds a loop over webhooks, and a choice between two sets, which may have the same paths.
func (t *trace) needsItsControlFlow(statement ast.Stmt) bool {
	switch statement.(type) {
	case *ast.ForStmt, *ast.RangeStmt:
		return true
	}
	return len(lists.Filter(armsOf(statement), t.leadsToWebhooks)) > 1
}

func (t *trace) leadsToWebhooks(statements []ast.Stmt) bool {
	return slices.ContainsFunc(statements, func(s ast.Stmt) bool { return t.Effects(s).Has(t.wanted) })
}

func (t *trace) startsOthers(node ast.Node) bool {
	return t.Effects(node).Has(code.Controls | code.Manages)
}

// keepOneRun drops all but one of the subcommands that start a manager with
// webhooks. It keeps one that has no controllers, or else the one with the most webhooks.
func (t *trace) keepOneRun() {
	has := func(run int, effect code.Effect) bool { return run > 0 && t.Effects(t.later[run-1]).Has(effect) }

	worth := map[int]int{}
	for _, step := range t.steps {
		switch {
		case !step.makesWebhooks() || !has(step.run, code.Manages):
		case has(step.run, code.Controls):
			worth[step.run]++
		default:
			worth[step.run] += len(t.steps)
		}
	}

	best := 0
	for run := range t.run + 1 {
		if worth[run] > worth[best] {
			best = run
		}
	}
	t.steps = lists.Filter(t.steps, func(s *step) bool { return s.run == best || worth[s.run] == 0 })
}
