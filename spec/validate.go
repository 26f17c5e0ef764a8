package spec

import (
	"cmp"
	"errors"
	"net/url"
	"slices"
	"strings"

	"github.com/unhook/unhook/internal/rawjson"
	"github.com/unhook/unhook/internal/source"
)

// validate reports every mistake in the targets and gaps, whether they were
// read from a file or built in Go.
func (s *Suite) validate() error {
	var errs []error
	if len(s.Targets) == 0 {
		errs = append(errs, Position{File: s.File}.errorf("the suite has no targets; add one, the baseline first"))
	}
	var names []string
	for _, target := range s.Targets {
		if target.Name != "" && slices.Contains(names, target.Name) {
			errs = append(errs, target.errorf("two targets are named %q; rename one", target.Name))
		}
		names = append(names, target.Name)
		errs = append(errs, target.validate())
	}
	for _, gap := range s.Gaps {
		errs = append(errs, gap.validate(names))
	}
	for _, waiver := range s.Waivers {
		if waiver.Target != "" && !slices.Contains(names, waiver.Target) {
			errs = append(errs, waiver.errorf("no target is named %q; %s", waiver.Target, source.Suggest(waiver.Target, names)))
		}
		if waiver.Path == "" && waiver.Rule == "" {
			errs = append(errs, waiver.errorf("this waiver would excuse every rule; give it a path or a rule"))
		}
		if strings.TrimSpace(waiver.Reason) == "" {
			errs = append(errs, waiver.errorf("a waiver needs a reason; say why no input could notice the change"))
		}
	}
	return errors.Join(errs...)
}

func (t Target) validate() error {
	switch {
	case t.Name == "":
		return t.errorf("a target needs a name")
	case t.Recording != "" && (len(t.Manifests) > 0 || t.Webhook != nil || t.StripCEL):
		return t.errorf("target %s replays a recording, so it takes no manifests, stripCEL or webhook; remove them", t.Name)
	case t.Recording == "" && len(t.Manifests) == 0:
		return t.errorf("target %s has no manifests; list its CRDs, or give it a recording", t.Name)
	case t.Webhook == nil:
		return nil
	}
	w, ways := t.Webhook, 0
	for _, set := range []bool{len(w.Command) > 0, w.URL != "", w.Handler != nil} {
		if set {
			ways++
		}
	}
	address, err := url.Parse(w.URL)
	switch {
	case ways != 1:
		return t.errorf("the webhook of target %s needs either a command or a url, and only one", t.Name)
	case len(w.Command) == 0 && (len(w.Env) > 0 || w.Port != 0 || w.StartTimeout != 0):
		return t.errorf("env, port and startTimeout are for a webhook's command; remove them from target %s", t.Name)
	case w.Port < 0 || w.Port > 65535:
		return t.errorf("the webhook's port cannot be %d; use 1 to 65535", w.Port)
	case w.URL != "" && (err != nil || address.Scheme != "https" || address.Host == ""):
		return t.errorf("the webhook's url cannot be %q; write one such as https://127.0.0.1:9443", w.URL)
	case (w.URL != "") != (w.CAFile != ""):
		return t.errorf("a webhook's url and caFile go together; give target %s both or neither", t.Name)
	}
	return nil
}

func (g Gap) validate(targets []string) error {
	var errs []error
	add := func(format string, args ...any) { errs = append(errs, g.errorf(format, args...)) }
	switch index := slices.Index(targets, g.Target); {
	case index < 0:
		add("no target is named %q; %s", g.Target, source.Suggest(g.Target, targets))
	case index == 0 && g.Kind != KindCrash:
		add("%s is the baseline, which cannot differ from itself; name the target that differs from it", g.Target)
	}
	named := len(g.Cases) > 0
	switch g.Kind {
	case KindVerdict:
		if !named && (g.Field == "" || g.Message == "") {
			add("a verdict gap must be narrow; give it cases, or a field together with a message that the rejecting side gives")
		}
	case KindStored:
		if g.Message != "" {
			add("a stored gap has no message to match; remove it")
		}
		fallthrough
	case KindErrors, KindWarnings, KindCrash:
		if !named && g.Field == "" && g.Message == "" && !g.Legacy {
			add("a gap must be narrow; give it cases or a field")
		}
	default:
		add("a gap's kind must be verdict, errors, warnings, stored or crash")
	}
	if _, err := inRange(g.Kubernetes, ""); err != nil {
		add("%w", err)
	}
	if strings.TrimSpace(g.Reason) == "" {
		add("a gap needs a reason; say why the difference is acceptable")
	}
	return errors.Join(errs...)
}

// complete returns the request with its defaults filled in.
func (r Request) complete(fieldValidation string) Request {
	if r.Operation == "" {
		r.Operation = Create
		if r.OldObject != nil {
			r.Operation = Update
		}
	}
	r.FieldValidation = cmp.Or(r.FieldValidation, fieldValidation, "Strict")
	return r
}

// validate says why a complete request cannot be made.
func (r Request) validate() error {
	switch {
	case r.Operation == Create && r.OldObject != nil:
		return errors.New("a CREATE has no old object; remove it, or remove operation")
	case r.Operation != Create && r.OldObject == nil:
		return errors.New("an UPDATE or DELETE needs an old object; add oldObject, or `oldPatch: {}` for the base as it is")
	case r.Operation == Delete && r.Object != nil:
		return errors.New("a DELETE has only an old object; remove object and patch")
	case r.Subresource != "" && r.Operation != Update:
		return errors.New("only an UPDATE can write the status; add an old object, or remove subresource")
	case r.Legacy && r.OldObject == nil:
		return errors.New("legacy describes the old object, and there is none; add oldObject or oldPatch")
	}
	var object, old rawjson.Head
	if r.OldObject != nil {
		if old = rawjson.HeadOf(r.OldObject); old.APIVersion == "" || old.Kind == "" || old.Name == "" {
			return errors.New("the old object needs apiVersion, kind and metadata.name")
		}
	}
	if r.Operation != Delete {
		if object = rawjson.HeadOf(r.Object); object.APIVersion == "" || object.Kind == "" {
			return errors.New("the object needs apiVersion and kind")
		}
	}
	if r.Operation == Update && (object.Name != old.Name || object.Kind != old.Kind || cmp.Or(object.Namespace, "default") != cmp.Or(old.Namespace, "default")) {
		return errors.New("an UPDATE cannot change the kind, name or namespace; give both objects the same")
	}
	for _, given := range r.Given {
		if head := rawjson.HeadOf(given); head.APIVersion == "" || head.Kind == "" || head.Name == "" {
			return errors.New("each given object needs apiVersion, kind and metadata.name")
		}
	}
	return nil
}
