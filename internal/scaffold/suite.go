package scaffold

import (
	"context"
	"fmt"
	"path"
	"slices"

	admissionv1 "k8s.io/api/admissionregistration/v1"

	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/manifest"
	"github.com/unhook/unhook/internal/scaffold/draft"
	"github.com/unhook/unhook/internal/scaffold/program"
	"github.com/unhook/unhook/internal/scaffold/shipped"
	"github.com/unhook/unhook/spec"
)

// suite is that of one component.
type suite struct {
	component shipped.Component
	// file is the suite's own, and folder holds its other files. Both are within the project.
	file, folder string
	program      program.Program
	// bundle has the CRDs, webhooks and policies as the suite will run them, and enforcers says what those match.
	bundle    *manifest.Bundle
	enforcers []spec.Enforcer
	notes     draft.Notes
}

func (s *suite) path(names ...string) string { return path.Join(s.folder, path.Join(names...)) }

// hasWebhook is false for a plain validation suite.
func (s *suite) hasWebhook() bool {
	return s.component.Unread || slices.ContainsFunc(s.component.Objects, shipped.IsRegistration)
}

// isRunnable reports whether the webhook's target needs nothing filled in.
func (s *suite) isRunnable() bool { return s.program.Command != nil && !s.component.Unread }

// servesConversion reports whether the CRDs can keep their conversion webhooks.
func (s *suite) servesConversion() bool { return s.isRunnable() && s.program.Converts }

// draft returns all the files of a suite, its own first.
func (p *project) draft(ctx context.Context, s *suite) ([]draft.File, error) {
	if s.hasWebhook() {
		s.program = p.programs.Find(ctx, s.component, s.folder, &s.notes)
	}
	if err := s.load(ctx); err != nil {
		return nil, err
	}

	files, err := p.caseFiles(ctx, s)
	if err != nil {
		return nil, err
	}

	if s.hasWebhook() {
		baseline, err := s.baseline()
		if err != nil {
			return nil, err
		}
		files = append(files, baseline)
	}

	candidate, overlay := s.component.Candidate(s.folder)
	own, err := render(s.file, "suite.yaml.tmpl", p.suiteData(s, candidate))

	return slices.Concat([]draft.File{own}, s.program.Files, overlay, files), err
}

// placeholder stands for a suite that could not be drafted, so that the others are written and this one cannot pass.
func (s *suite) placeholder(err error) draft.File {
	s.program, s.notes = program.Program{}, draft.Notes{}
	s.notes.LeaveOut("its whole suite: %v", err)
	s.notes.Advise("Mend what was left out, delete what init wrote, and run it again. Until then %s does not run.",
		s.file)

	why := comment(0, "unhook init could not write this suite. Mend this, and run it again: "+err.Error())
	return draft.File{Path: s.file, Content: why + "\ntargets: []\n"}
}

// load reads the component's admission configuration as an engine will.
func (s *suite) load(ctx context.Context) (err error) {
	target := spec.Target{Name: s.component.Name, StripConversion: !s.servesConversion()}
	for _, object := range s.component.Objects {
		if shipped.IsRegistration(object) {
			target.Webhook = &spec.Webhook{} // a target with none drops its registrations
		}
		if shipped.IsCRD(object) || shipped.IsRegistration(object) || shipped.IsPolicy(object) {
			target.Manifests = append(target.Manifests, inPlace(object, frozen(object)))
		}
	}

	s.bundle, err = manifest.Load(ctx, target)
	if err != nil {
		return err
	}

	isCalled := func(enforcer spec.Enforcer) bool { return enforcer.Kind != spec.CRDRules }
	s.enforcers = lists.Filter(s.bundle.Setup("", "").Enforcers, isCalled)
	return nil
}

// suiteData is what suite.yaml.tmpl reads.
type suiteData struct {
	// Component is named only if there are Others, which are suites.
	Component string
	Others    []string
	// LeftOut and Guessed repeat the notes, since output scrolls away.
	LeftOut, Guessed []string

	// Cases and Baseline are paths. Baseline is empty if there is no webhook.
	Cases, Baseline string
	// Envtest says why the suite needs that engine, as a clause. It is empty if it does not.
	Envtest string

	Program        program.Program
	Unread         bool
	HasSideEffects bool
	// Converts says that both targets run the program, for the CRDs' conversion.
	Converts        bool
	StripConversion bool

	// Name and Candidate are the name and the manifests of the target with no webhook.
	Name      string
	Candidate []spec.Manifest

	OutOfScope []spec.Exemption
}

// suiteData settles the suite's keys, and notes each choice.
func (p *project) suiteData(s *suite, candidate []spec.Manifest) suiteData {
	data := suiteData{
		Cases: s.path(casesFolder), Program: s.program, Unread: s.component.Unread,
		Name: "cel", Candidate: candidate, OutOfScope: s.outOfScope(),
	}
	if len(s.bundle.AllPolicies()) > 0 {
		data.Name = "policy"
	}

	for _, other := range p.suites {
		if other != s {
			data.Component, data.Others = s.component.Name, append(data.Others, other.file)
		}
	}

	if s.hasWebhook() {
		data.Baseline = s.path(baselineFile)
	}
	s.adviseOnProgram()

	data.Converts, data.StripConversion = s.conversion()
	if data.Converts && s.program.Port != 0 {
		s.notes.Advise("Have the program listen on $(PORT): both targets run it, and hunt cannot share port %d.",
			s.program.Port)
	}

	data.Envtest = s.whyEnvtest(data.Converts)
	data.HasSideEffects = s.hasSideEffects()

	data.LeftOut = slices.Concat(p.notes.LeftOut, s.notes.LeftOut)
	data.Guessed = slices.Concat(p.notes.Guessed, s.notes.Guessed)
	return data
}

func (s *suite) adviseOnProgram() {
	switch {
	case !s.hasWebhook():
		s.notes.Advise("No webhook is registered, so the suite is a plain validation test.")
	case s.component.Unread:
		s.notes.Advise("Until the registrations can be read, %s does not run. It says what to do.", s.file)
	case !s.isRunnable():
		s.notes.Advise("Fill in the webhook's command in %s. Until then the suite does not run.", s.file)
	}
}

// conversion says whether CRDs keep a conversion webhook, or lose one.
func (s *suite) conversion() (kept, stripped bool) {
	if stripped := lists.Map(s.bundle.Unstripped, kindOf); len(stripped) > 0 {
		s.notes.LeaveOut("all but the stored version of %s, since no program was found that converts them",
			firstFew(stripped))
		return false, true
	}

	converts := func(crd manifest.TypedCRD) bool { return manifest.Converts(crd.Value) }
	return slices.ContainsFunc(s.bundle.CRDs, converts), false
}

func kindOf(crd manifest.TypedCRD) string { return crd.Value.Spec.Names.Kind }

func (s *suite) whyEnvtest(converts bool) string {
	var reason string
	switch asker := s.bundle.UsesAuthorizer(); {
	case s.program.NeedsCluster != "":
		reason = s.program.NeedsCluster
	case converts:
		reason = "it converts between versions"
	case asker != nil:
		reason = fmt.Sprintf("%s asks the authorizer", asker)
	default:
		return ""
	}

	s.notes.Find("a need for a real API server (engine: envtest): %s", reason)
	return reason
}

// hasSideEffects reports whether the suite must say if requests are dry runs.
func (s *suite) hasSideEffects() bool {
	hooks := lists.Filter(s.bundle.Hooks(), func(hook manifest.Hook) bool {
		return *hook.SideEffects == admissionv1.SideEffectClassNoneOnDryRun
	})
	if hooks == nil {
		return false
	}

	names := lists.Distinct(lists.Map(hooks, func(hook manifest.Hook) string { return hook.Name }))
	s.notes.Guess("dryRun: true, to avoid the side effects of %s; what only real requests do is not compared",
		firstFew(names))
	return true
}
