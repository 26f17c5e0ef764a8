package trial

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/manifest"
	"github.com/unhook/unhook/internal/variant"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/cover/internal/screen"
)

// pass tries the changes of one group in some of the targets that have it.
type pass struct {
	*Runner
	group *RuleGroup
	// weakened are the targets that get the changes.
	weakened []*variant.Base
	// judge is the suite without the targets that have the group and are not
	// weakened. Their old answers would make a difference where an edit would make none.
	judge *spec.Suite
}

// runPass asks about each open trial until a case notices it, or none is left.
func (r *Runner) runPass(ctx context.Context, group *RuleGroup, weakened []*variant.Base, trials []*Trial) error {
	judge, err := r.Suite.Select(r.targetsWithout(group.Targets()[len(weakened):])...)
	if err != nil {
		return err
	}
	p := &pass{Runner: r, group: group, weakened: weakened, judge: judge}

	open := lists.Map(lists.Filter(trials, (*Trial).isOpen), p.newAttempt)
	for {
		open = lists.Filter(open, (*attempt).needsStart)
		r.progress.update(group, open)
		if len(open) == 0 {
			return ctx.Err()
		}

		if err := p.try(ctx, nextBatch(open)); err != nil {
			return err
		}
	}
}

func (r *Runner) targetsWithout(leftOut []string) []string {
	names := lists.Map(r.Suite.Targets, func(target spec.Target) string { return target.Name })
	return lists.Filter(names, func(name string) bool { return !slices.Contains(leftOut, name) })
}

func (p *pass) newAttempt(t *Trial) *attempt {
	a := newAttempt(t, p.inputs[p.weakened[0]])
	if p.Exhaustive {
		a.alone, a.screen = true, func(*screen.CaseInput) bool { return true }
	}
	return a
}

// try asks about a batch. If a change keeps it from starting, each half is tried, until that change is alone.
func (p *pass) try(ctx context.Context, b batch) error {
	targets, err := p.start(ctx, b)
	if err == nil {
		return errors.Join(p.ask(ctx, targets, b), targets.close())
	}

	refused, staleData := errors.Is(err, spec.ErrRefused), errors.Is(err, variant.ErrStaleData)
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case !refused && !staleData:
		return fmt.Errorf("%s: a weakened target failed: %w", b[0].Rule.Position, err)
	case len(b) == 1 && refused:
		b[0].Refusal = reasonOf(err)
		return nil
	case len(b) == 1:
		b[0].giveUp(err.Error())
		return nil
	}

	half := len(b) / 2
	if err := p.try(ctx, b[:half]); err != nil {
		return err
	}
	return p.try(ctx, b[half:])
}

// reasonOf returns why a server refused a manifest, without its place in a file that does not exist.
func reasonOf(err error) string {
	reason := err.Error()
	if refusal, ok := errors.AsType[*manifest.Refusal](err); ok {
		reason = refusal.Reason
	}
	return strings.Join(strings.Fields(reason), " ")
}

// ask goes through the cases of each member, until one notices its change.
func (p *pass) ask(ctx context.Context, targets *weakenedTargets, b batch) error {
	for _, m := range b {
		m.started = true

		for _, in := range m.cases {
			status, problem := p.statusOf(in, targets.ask(ctx, in))
			if err := ctx.Err(); err != nil {
				return err
			}

			// The error may be another member's doing: its change may refuse the old object.
			if status == spec.StatusError && len(b) > 1 {
				m.alone = true
				break
			}

			m.take()
			if status == spec.StatusError {
				m.Unanswered = fmt.Sprintf("%s: %s", in.Case.Position, problem)
			}
			if status == spec.StatusFail {
				m.Witness = in.Case
				break
			}
		}
	}
	return nil
}

// statusOf holds the answers of the weakened targets to the case, and to what the other
// targets answered in the check. With an error, it returns the message too.
func (p *pass) statusOf(in *screen.CaseInput, answers map[string]spec.Outcome) (status spec.Status, problem string) {
	for _, target := range p.weakened {
		if answer := answers[nameOf(target)]; !answer.Answered() {
			return spec.StatusError, answer.Message
		}
	}

	outcomes := maps.Clone(p.Check.Cases[in.Index].Outcomes)
	maps.Copy(outcomes, answers)

	return p.judge.Judge(*in.Case, outcomes, p.setup.Kubernetes).Status, ""
}
