package trial

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/cover/internal/rules"
)

// pass tries the changes of one subject in some of the targets that have it.
//
// Starting a target costs far more than asking it, so changes go in batches. No
// change in a batch touches a case that is asked about another, so a failure
// has only one change to blame.
type pass struct {
	*Bench
	subject  *Subject
	targets  []*target
	progress func(open []*Trial)
}

// entry is a trial in a batch, and the cases to ask about it.
type entry struct {
	*Trial
	cases []*rules.View
}

func (p *pass) run(ctx context.Context, trials []*Trial) error {
	open := slices.DeleteFunc(slices.Clone(trials), (*Trial).settled)
	for _, t := range open {
		screen := t.Touches
		if p.Exhaustive {
			screen = func(*rules.View) bool { return true }
		}
		t.queue, t.alone, t.started = newQueue(p.targets[0].views, screen, t.Likely), p.Exhaustive, false
	}
	for len(open) > 0 {
		if err := p.try(ctx, nextBatch(open)); err != nil {
			return err
		}
		open = slices.DeleteFunc(open, func(t *Trial) bool {
			done := t.settled() || (t.started && len(t.peek(1)) == 0)
			if done {
				t.known = nil
			}
			return done
		})
		p.progress(open)
	}
	p.progress(nil)
	return nil
}

// nextBatch takes the first open trial, and every other that fits beside those taken.
func nextBatch(open []*Trial) (batch []entry) {
	for _, t := range open {
		if len(batch) > 0 && (t.alone || batch[0].alone || slices.ContainsFunc(batch, func(e entry) bool { return e.Rule.Overlaps(t.Rule) })) {
			continue
		}
		// Each round without a witness asks many more cases than the one before.
		size := 1 + 15*t.taken
		if t.Likely != nil || t.alone {
			size += 63
		}
		cases := t.peek(size)
		spoils := func(e entry) bool { return slices.ContainsFunc(e.cases, t.touches) }
		spoiled := func(e entry) bool { return slices.ContainsFunc(cases, e.touches) }
		if !slices.ContainsFunc(batch, spoils) && !slices.ContainsFunc(batch, spoiled) {
			batch = append(batch, entry{t, cases})
		}
	}
	return batch
}

func (p *pass) try(ctx context.Context, batch []entry) (err error) {
	servers, err := p.startAll(ctx, batch)
	defer func() { err = errors.Join(err, closeAll(servers)) }()
	switch refused := errors.Is(err, spec.ErrRefused); {
	case ctx.Err() != nil:
		return ctx.Err()
	case refused && len(batch) > 1:
		half := len(batch) / 2
		return errors.Join(p.try(ctx, batch[:half]), p.try(ctx, batch[half:]))
	case refused:
		batch[0].Refusal = reasonOf(err)
		return nil
	case err != nil:
		return fmt.Errorf("%s: a weakened target did not start: %w", batch[0].Rule.Position, err)
	}
	for _, e := range batch {
		e.started = true
		for _, v := range e.cases {
			status, message := p.judge(ctx, servers, v)
			if ctx.Err() != nil {
				return ctx.Err()
			}
			// Another change may have refused the old object.
			if status == spec.StatusError && len(batch) > 1 {
				e.alone = true
				break
			}
			if e.take(v); status == spec.StatusError {
				e.Unanswered = fmt.Sprintf("%s: %s", v.Case.Position, message)
			} else if status == spec.StatusFail {
				e.Witness = v.Case
				break
			}
		}
	}
	return nil
}

func (p *pass) startAll(ctx context.Context, batch []entry) (servers []running, err error) {
	var changes []*rules.Change
	var cases []*rules.View
	for _, e := range batch {
		changes, cases = append(changes, e.Change), append(cases, e.cases...)
	}
	weakened := p.subject.Weakened(changes, len(p.targets) == 1 && !p.Exhaustive, cases)
	for _, t := range p.targets {
		name := p.subject.Manifest.String()
		objects := t.manifests(cases, name, true)
		for i := range objects {
			if objects[i].String() == name {
				objects[i].JSON = weakened
			}
		}
		server, err := p.start(ctx, t.Target, objects)
		if err != nil {
			return nil, errors.Join(err, closeAll(servers))
		}
		servers = append(servers, server)
	}
	return servers, nil
}

func closeAll(servers []running) (err error) {
	for _, server := range servers {
		err = errors.Join(err, server.Close())
	}
	return err
}

// judge asks the weakened targets about a case, and holds their answers to the
// case and to the targets that do not have the rule. One that has it and was not
// asked is left out: its old answer would make a difference where none would be.
func (p *pass) judge(ctx context.Context, servers []running, v *rules.View) (status spec.Status, message string) {
	outcomes := maps.Clone(p.Report.Cases[v.Index].Outcomes)
	for _, name := range p.subject.Targets() {
		delete(outcomes, name)
	}
	for _, server := range servers {
		if outcomes[server.name] = server.ask(ctx, v.Case.Request); outcomes[server.name].Verdict == spec.Errored {
			return spec.StatusError, outcomes[server.name].Message
		}
	}
	suite := *p.Suite
	suite.Targets = slices.DeleteFunc(slices.Clone(suite.Targets), func(t spec.Target) bool { return outcomes[t.Name].Verdict == "" })
	return suite.Judge(*v.Case, outcomes, p.kubernetes).Status, ""
}

// reasonOf returns why a server refused a manifest, less its place in a file that does not exist.
func reasonOf(err error) string {
	_, reason, found := strings.Cut(err.Error(), spec.ErrRefused.Error()+": ")
	if !found {
		reason = err.Error()
	}
	return strings.Join(strings.Fields(reason), " ")
}
