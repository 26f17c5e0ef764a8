package spec

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/unhook/unhook/internal/gosource"
	"github.com/unhook/unhook/internal/lists"
)

// account gives each rejection of the baseline's catalog the status that the results show.
func (s *Suite) account(runners []*runner, results []Result) Account {
	baseline := runners[0]
	catalog := baseline.setup.Source.Catalog
	if catalog == nil {
		return Account{}
	}

	account := Account{Sources: map[string]string{}}
	shownAs := map[string]string{}
	for file, text := range catalog.Files {
		shownAs[file] = fromWorkingFolder(file)
		account.Sources[shownAs[file]] = text
	}

	account.Rejections = lists.Map(catalog.Rejections, func(r gosource.Rejection) Rejection {
		return Rejection{
			Target: baseline.target.Name, Position: Position{shownAs[r.File], r.Line},
			Function: r.Function, Message: r.Message, Status: RejectionUnreached,
		}
	})
	s.noteCases(account.Rejections, runners, results)
	s.waive(account.Rejections)

	account.Defaults = lists.Map(baseline.untakenBranches(results), func(b gosource.Branch) Branch {
		return Branch{
			Target: baseline.target.Name, Position: Position{shownAs[b.File], b.ConditionLine},
			Function: b.Function, Condition: b.Condition,
		}
	})

	return account
}

// untakenBranches returns none if the program's mutating code is not registered, since no cluster runs it then.
func (r *runner) untakenBranches(results []Result) []gosource.Branch {
	if !slices.ContainsFunc(r.setup.Enforcers, func(e Enforcer) bool { return e.Kind == MutatingWebhook }) {
		return nil
	}

	// A request that is refused has no stored object to compare.
	taken := ranWhenAccepted(r.target.Name, results, func(trail *gosource.Trail) []int { return trail.Taken })

	var untaken []gosource.Branch
	for i, branch := range r.setup.Source.Catalog.Branches {
		// One that lies within another untaken one is no news.
		if !taken[i] && !slices.ContainsFunc(untaken, branch.LiesIn) {
			untaken = append(untaken, branch)
		}
	}
	return untaken
}

// ranWhenAccepted gathers one list from the trails of the requests that the baseline accepted.
func ranWhenAccepted(baseline string, results []Result, list func(*gosource.Trail) []int) map[int]bool {
	ran := map[int]bool{}
	for _, result := range results {
		if outcome := result.Outcomes[baseline]; outcome.Verdict == Accepted && outcome.Trail != nil {
			for _, i := range list(outcome.Trail) {
				ran[i] = true
			}
		}
	}
	return ran
}

// fromWorkingFolder names a file as reports name case files, unless it shares no folder with the working one.
func fromWorkingFolder(file string) string {
	working, _ := os.Getwd() // without it, no path is relative
	working, _ = filepath.EvalSymlinks(working)
	resolved, _ := filepath.EvalSymlinks(file)

	path, err := filepath.Rel(working, resolved)
	if err != nil || strings.HasSuffix(path, ".."+resolved) {
		return file
	}
	return path
}
