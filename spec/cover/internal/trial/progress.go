package trial

import (
	"sync"

	"github.com/unhook/unhook/spec/cover/internal/rules"
)

// progress counts the settled rules of all groups. It is safe for concurrent use.
type progress struct {
	report func(done, total int)

	mutex       sync.Mutex
	settled     map[*RuleGroup]int
	done, total int
}

// newProgress takes a report that may be nil.
func newProgress(groups []*RuleGroup, report func(done, total int)) *progress {
	p := &progress{report: report, settled: map[*RuleGroup]int{}}
	for _, group := range groups {
		p.total += len(group.Rules)
	}
	return p
}

// update takes each of a group's rules as settled, unless it has an open attempt.
// The count never falls, though a second pass opens some rules again.
func (p *progress) update(group *RuleGroup, open []*attempt) {
	unsettled := map[*rules.Rule]bool{}
	for _, a := range open {
		unsettled[a.Rule] = true
	}

	p.mutex.Lock()
	defer p.mutex.Unlock()

	gained := len(group.Rules) - len(unsettled) - p.settled[group]
	if gained > 0 && p.report != nil {
		p.settled[group] += gained
		p.done += gained
		p.report(p.done, p.total)
	}
}
