package scaffold

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/manifest"
	"github.com/unhook/unhook/internal/safetext"
	"github.com/unhook/unhook/internal/scaffold/draft"
	"github.com/unhook/unhook/internal/scaffold/samples"
	"github.com/unhook/unhook/internal/scaffold/shipped"
	"github.com/unhook/unhook/internal/wording"
	"github.com/unhook/unhook/spec"
)

// caseFiles returns a case file and a base for each version of each kind, and the list of samples left out.
func (p *project) caseFiles(ctx context.Context, s *suite) (files []draft.File, err error) {
	server, err := p.engine.Start(ctx, s.crdTarget())
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, server.Close()) }()

	c := &chooser{server: server}
	var corpora []corpus
	for _, crd := range s.bundle.CRDs {
		corpora = append(corpora, s.corporaOf(ctx, c, crd, p.samples)...)
	}
	nameFiles(corpora)

	for _, corpus := range corpora {
		written, err := corpus.files(ctx, s, server)
		if err != nil {
			return nil, err
		}
		files = append(files, written...)
	}

	s.noteCorpora(corpora)
	return append(files, s.noteLeftOut(c.leftOut)...), ctx.Err()
}

// crdTarget returns a target of the CRDs alone. They lose their conversion, since no webhook runs.
func (s *suite) crdTarget() spec.Target {
	target := spec.Target{Name: "crds"}
	for _, crd := range lists.Filter(s.component.Objects, shipped.IsCRD) {
		unconverted := jsonval.Remove(jsonval.Object(crd.JSON), jsonval.Keys("spec", "conversion"))
		target.Manifests = append(target.Manifests, inPlace(crd, unconverted))
	}
	return target
}

// corporaOf returns one for each version of a CRD that has samples, or that a webhook or policy judges. In a suite
// that has neither of those, the stored version has one too.
func (s *suite) corporaOf(ctx context.Context, c *chooser, crd manifest.TypedCRD, found samples.ByKind) []corpus {
	versions := s.versionsOf(crd)
	if versions == nil {
		return nil
	}

	ofKind := found[versions[0].GVK().GroupKind()]
	valid := c.valid(ctx, versions, ofKind)
	isPlain := !s.hasWebhook() || !slices.ContainsFunc(s.enforcers, s.canReach)

	var corpora []corpus
	for i, version := range versions {
		own := corpus{crd: crd, version: version}
		own.samples = lists.Filter(valid, func(sample samples.Sample) bool { return isIn(version, sample) })

		switch {
		case own.samples != nil:
			own.base = baseFrom(own.samples, s.selections(version))
		case s.judges(version) || (isPlain && i == 0):
			own.base = c.standIn(ctx, crd, version, ofKind)
		default:
			continue
		}
		corpora = append(corpora, own)
	}
	return corpora
}

// versionsOf returns those that the suite serves, the stored one first.
func (s *suite) versionsOf(crd manifest.TypedCRD) []manifest.Resource {
	var stored, others []manifest.Resource
	for _, version := range crd.Value.Spec.Versions {
		kind := schema.GroupVersionKind{Group: crd.Value.Spec.Group, Version: version.Name, Kind: kindOf(crd)}

		switch resource, err := manifest.Find(s.bundle.Resources(), kind); {
		case err != nil:
		case version.Storage:
			stored = append(stored, resource)
		default:
			others = append(others, resource)
		}
	}
	return append(stored, others...)
}

// nameFiles names each corpus after its kind, with its version or its group where that is taken.
func nameFiles(corpora []corpus) {
	stems := map[string]string{} // by CRD
	taken := map[string]bool{}

	for i, corpus := range corpora {
		name := strings.ToLower(corpus.version.Kind)
		switch stem := stems[corpus.crd.Name]; {
		case stem != "":
			corpora[i].name = stem + "." + corpus.version.Version
			continue
		case taken[name]:
			name += "." + corpus.version.Group
		}
		corpora[i].name, stems[corpus.crd.Name], taken[name] = name, name, true
	}
}

func (s *suite) noteCorpora(corpora []corpus) {
	var kinds, madeUp, invalid []string
	counts := map[string]int{}

	for _, corpus := range corpora {
		if kind := corpus.version.Kind; corpus.samples != nil {
			kinds, counts[kind] = append(kinds, kind), counts[kind]+len(corpus.samples)
		}

		switch {
		case corpus.base.Refusal != "":
			invalid = append(invalid, corpus.baseFile())
		case corpus.base.IsMadeUp:
			madeUp = append(madeUp, corpus.baseFile())
		}
	}

	kinds = lists.Distinct(kinds)
	slices.SortStableFunc(kinds, func(a, b string) int { return counts[b] - counts[a] })
	for line := range slices.Chunk(kinds, 4) {
		parts := lists.Map(line, func(kind string) string { return fmt.Sprintf("%d of %s", counts[kind], kind) })
		parts[0] = wording.Count(counts[line[0]], "sample") + " of " + line[0]
		s.notes.Find("%s", strings.Join(parts, ", "))
	}

	if madeUp != nil {
		s.notes.Guess("made-up bases, for want of a sample: %s", firstFew(madeUp))
	}
	if invalid != nil {
		s.notes.Advise("Mend %s in %s: no valid object was found or could be made up. Until then the suite fails.",
			firstFew(invalid), s.path(casesFolder))
	}
}

// noteLeftOut counts the samples that were left out, and returns the file that lists them.
func (s *suite) noteLeftOut(leftOut []leftOutSample) []draft.File {
	if leftOut == nil {
		return nil
	}

	var counts []string
	text := "The samples that unhook init left out, and why. Nothing reads this file.\n"

	for _, cause := range []leftOutCause{refused, otherVersion, flawed} {
		ofCause := lists.Filter(leftOut, func(sample leftOutSample) bool { return sample.cause == cause })
		if ofCause == nil {
			continue
		}

		counts = append(counts, fmt.Sprintf("%d %s", len(ofCause), cause))
		text += "\n" + counts[len(counts)-1] + ":\n"
		for _, sample := range ofCause {
			text += safetext.Line(fmt.Sprintf("%s: %s", sample.At, sample.reason)) + "\n"
		}
	}

	s.notes.LeaveOut("samples: %s (see %s)", strings.Join(counts, ", "), s.path(leftOutFile))
	return []draft.File{{Path: s.path(leftOutFile), Content: text}}
}
