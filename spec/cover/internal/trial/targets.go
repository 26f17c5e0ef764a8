package trial

import (
	"context"
	"maps"

	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/variant"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/cover/internal/screen"
)

// weakenedTargets answers the cases of one batch, for each target of a pass.
//
// The targets take turns, since two webhooks may need one fixed port. All but the last
// have answered every case and stopped. The last runs, and is asked only what is needed.
type weakenedTargets struct {
	// earlier holds the outcomes of those that have stopped, by case and by target.
	earlier  map[*screen.CaseInput]map[string]spec.Outcome
	last     *variant.Variant
	lastName string
}

// start runs the pass's targets with the changes of a batch. The caller must close what it returns.
func (p *pass) start(ctx context.Context, b batch) (*weakenedTargets, error) {
	cases := b.cases()
	edit := p.editFor(b, cases)
	earlier, last := p.weakened[:len(p.weakened)-1], p.weakened[len(p.weakened)-1]

	w := &weakenedTargets{earlier: map[*screen.CaseInput]map[string]spec.Outcome{}, lastName: nameOf(last)}
	for _, in := range cases {
		w.earlier[in] = map[string]spec.Outcome{}
	}

	requests := lists.Map(cases, func(in *screen.CaseInput) spec.Request { return in.Case.Request })
	for _, target := range earlier {
		running, err := target.Start(ctx, p.Engine, edit)
		if err != nil {
			return nil, err
		}

		for i, outcome := range running.AskAll(ctx, requests) {
			w.earlier[cases[i]][nameOf(target)] = outcome
		}
		if err := running.Close(); err != nil {
			return nil, err
		}
	}

	running, err := last.Start(ctx, p.Engine, edit)
	if err != nil {
		return nil, err
	}
	w.last = running
	return w, nil
}

func (p *pass) editFor(b batch, cases []*screen.CaseInput) variant.Edit {
	var edit variant.Edit
	for _, in := range cases {
		edit.Kinds = append(edit.Kinds, p.kinds[in.Index]...)
	}

	// The inputs are those of the first target, so they cannot say what another can do without.
	if len(p.weakened) == 1 && !p.Exhaustive {
		edit.Replace = new(p.group.WeakenedFor(b.changes(), cases))
	} else {
		edit.Replace = new(p.group.Weakened(b.changes()))
	}
	return edit
}

// ask returns the outcomes of one of the batch's cases, by target.
func (w *weakenedTargets) ask(ctx context.Context, in *screen.CaseInput) map[string]spec.Outcome {
	outcomes := maps.Clone(w.earlier[in])
	outcomes[w.lastName] = w.last.Ask(ctx, in.Case.Request)
	return outcomes
}

func (w *weakenedTargets) close() error { return w.last.Close() }
