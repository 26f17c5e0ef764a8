package hookmain

import (
	"cmp"

	"github.com/unhook/unhook/internal/scaffold/program/code"
)

// refusal is why a step that is wanted cannot be kept.
type refusal struct {
	reason string
	// obvious is one that the user need not be told: the step is a controller's.
	obvious bool
}

// blame returns the step to refuse for one's fault. A helpful step is kept with all that it needs, or not at all.
func (s *slice) blame(step *step) *step { return cmp.Or(s.sake[step], step) }

// refuseUnsafe reports whether it refused a step.
func (s *slice) refuseUnsafe() bool {
	before := len(s.refused)
	for _, piece := range s.out.pieces {
		if refusal, isUnsafe := s.judge(piece); isUnsafe {
			s.refuse(piece.step, refusal)
		}
	}
	return len(s.refused) > before
}

func (s *slice) refuse(step *step, why refusal) {
	if why.obvious {
		s.refused[step] = why // what it would have given has its zero value
	} else {
		s.refused[s.blame(step)] = why
	}
}

// maxCopied is the most lines that are copied for the sake of a step that is only helpful.
const maxCopied = 60

func (s *slice) judge(p *piece) (refusal, bool) {
	isHelpful := s.sake[p.step] != nil

	switch {
	case p.effects.Has(code.Controls | code.Manages):
		return refusal{"it starts a controller", !p.step.makesWebhooks()}, true
	case p.effectsNow.Has(code.CallsCloud):
		return refusal{reason: "it calls a cloud"}, true
	case p.obstacle != "":
		return refusal{reason: p.obstacle}, true
	case p.step.makesWebhooks():
		return refusal{}, false
	case p.effectsNow.Has(code.Registers | code.Admits):
		return refusal{"its webhooks are set up apart from it", true}, true
	case p.effectsNow.Has(code.CallsOut | code.Listens):
		return refusal{reason: "it uses the network"}, true
	case isHelpful && p.effectsNow.Has(code.CallsCluster):
		return refusal{reason: "it asks the cluster"}, true
	case isHelpful && p.copiedLines > maxCopied:
		return refusal{reason: "it cannot be imported, and is too long to copy"}, true
	}
	return refusal{}, false
}
