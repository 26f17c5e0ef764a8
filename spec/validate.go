package spec

import (
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/unhook/unhook/internal/lists"
)

// validate reports every mistake beside those in the cases, whether the suite was
// read from a file or built in Go.
func (s *Suite) validate() error {
	var errs []error
	if len(s.Targets) == 0 {
		errs = append(errs, Position{File: s.File}.errorf("the suite has no targets; add one, the baseline first"))
	}

	if !slices.Contains([]Method{"", MethodReplace, MethodPatch, MethodApply}, s.Method) {
		errs = append(errs, Position{File: s.File}.errorf("method cannot be %q; use replace, patch or apply", s.Method))
	}

	if isPercentage := s.MinAccounted >= 0 && s.MinAccounted <= 100; !isPercentage {
		errs = append(errs, fmt.Errorf("the minimum cannot be %v; give a percentage from 0 to 100", s.MinAccounted))
	}

	names := s.targetNames()
	for i, target := range s.Targets {
		if target.Name != "" && slices.Contains(names[:i], target.Name) {
			errs = append(errs, target.errorf("two targets are named %q; rename one", target.Name))
		}
		errs = append(errs, target.validate())
	}

	errs = append(errs, lists.Map(s.Gaps, s.validateGap)...)
	errs = append(errs, lists.Map(s.Waivers, s.validateWaiver)...)
	errs = append(errs, lists.Map(s.OutOfScope, Exemption.validate)...)

	return errors.Join(errs...)
}

func (t Target) validate() error {
	switch {
	case t.Name == "":
		return t.errorf("a target needs a name")
	case t.Recording != "" && (len(t.Manifests) > 0 || t.Webhook != nil || t.StripCEL || t.StripConversion):
		return t.errorf(
			"target %s replays a recording, so it takes no manifests, stripCEL, stripConversion or webhook; "+
				"remove them", t.Name)
	case t.Recording == "" && len(t.Manifests) == 0:
		return t.errorf("target %s has no manifests; list its CRDs, or give it a recording", t.Name)
	case t.Webhook != nil:
		return t.validateWebhook(t.Webhook)
	}
	return nil
}

func (t Target) validateWebhook(w *Webhook) error {
	address, err := url.Parse(w.URL)
	isHTTPS := err == nil && address.Scheme == "https" && address.Host != ""

	switch {
	case !exactlyOne(len(w.Command) > 0, w.URL != "", w.Handler != nil):
		return t.errorf("the webhook of target %s needs either a command or a url, and only one", t.Name)
	case len(w.Command) == 0 && (len(w.Env) > 0 || w.Port != 0 || w.StartTimeout != 0):
		return t.errorf("env, port and startTimeout are for a webhook's command; remove them from target %s", t.Name)
	case slices.ContainsFunc(w.Source, func(pattern string) bool { return pattern == "" || pattern[0] == '-' }):
		return t.errorf("source cannot be %q; list Go packages, such as ./internal/... or example.com/lib", w.Source)
	case w.Port < 0 || w.Port > 65535:
		return t.errorf("the webhook's port cannot be %d; use 1 to 65535", w.Port)
	case w.Concurrency < 0:
		return t.errorf("the webhook's concurrency cannot be %d; use 1 or more", w.Concurrency)
	case slices.ContainsFunc(w.DenialCodes, func(code int) bool { return code < 500 || code > 599 }):
		return t.errorf("denialCodes cannot be %v; list only codes from 500 to 599, since lower ones always deny",
			w.DenialCodes)
	case w.URL != "" && !isHTTPS:
		return t.errorf("the webhook's url cannot be %q; write one such as https://127.0.0.1:9443", w.URL)
	case (w.URL != "") != (w.CAFile != ""):
		return t.errorf("a webhook's url and caFile go together; give target %s both or neither", t.Name)
	}
	return nil
}

func (s *Suite) validateGap(g Gap) error {
	var errs []error
	add := func(format string, args ...any) { errs = append(errs, g.errorf(format, args...)) }

	switch index := slices.Index(s.targetNames(), g.Target); {
	case index < 0:
		errs = append(errs, s.noSuchTarget(g.Position, g.Target))
	case index == 0 && g.Kind != KindCrash && g.Kind != KindError:
		add("%s is the baseline, which cannot differ from itself; name the target that differs from it", g.Target)
	}

	// Only a gap that lacks the keys is refused. One whose keys match anything has
	// always loaded, so it is a finding instead.
	switch {
	case !slices.Contains([]Kind{KindVerdict, KindErrors, KindWarnings, KindStored, KindCrash, KindError}, g.Kind):
		add("a gap's kind must be verdict, errors, warnings, stored or crash; or error, for a panic in a hunt")
	case g.Kind == KindError && (g.Message == "" || len(g.Cases) > 0 || g.Only != "" || g.Kubernetes != ""):
		add("a gap of the kind error is for a panic in a hunt, and takes a message, and perhaps a field or legacy; " +
			"for the errors of a rejection, the kind is errors")
	case g.hasNarrowingKeys():
	case g.Kind == KindVerdict:
		add("a verdict gap must be narrow; " +
			"give it cases, or a message that the rejecting side gives, with the field if that names one")
	default:
		add("a gap must be narrow; give it cases or a field")
	}

	if g.Kind == KindStored && g.Message != "" {
		add("a stored gap has no message to match; remove it")
	}
	if _, err := parseRange(g.Kubernetes); g.Kubernetes != "" && err != nil {
		add("%w", err)
	}
	if strings.TrimSpace(g.Reason) == "" {
		add("a gap needs a reason; say why the difference is acceptable")
	}

	return errors.Join(errs...)
}

func (e Exemption) validate() error {
	switch {
	case !exactlyOne(e.Webhook != "", e.Policy != "", e.CRD != ""):
		return e.errorf("an entry of outOfScope names one thing; give it a webhook, a policy or a crd")
	case strings.TrimSpace(e.Reason) == "":
		return e.errorf("an entry of outOfScope needs a reason; say why the suite need not test it")
	}
	return nil
}

func exactlyOne(conditions ...bool) bool {
	return len(lists.Filter(conditions, func(holds bool) bool { return holds })) == 1
}
